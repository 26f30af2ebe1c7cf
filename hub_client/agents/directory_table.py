"""The agents of which only the skills directories are known.

Names and directories are those of `skills` 1.7.4, so that its `--agent` values work unchanged.
"""

from typing import NamedTuple

_SHARED = ".agents/skills"
_SHARED_USER = "{user}/.agents/skills"
_SHARED_CONFIG = "{config}/agents/skills"


class AgentDirectories(NamedTuple):
    name: str
    title: str
    home: str  # relative to the user's home, or a `{config}` template; empty if there is none
    project: str | None = None  # relative to the project; the default is `<home>/skills`
    user: str | None = "{home}/skills"  # None if the agent has no user scope
    variable: str | None = None  # overrides `home`
    markers: tuple[str, ...] = ()  # templates of other paths that show the agent to be present


_Row = AgentDirectories

AGENT_DIRECTORIES = (
    _Row("adal", "AdaL", ".adal"),
    _Row("aider-desk", "AiderDesk", ".aider-desk"),
    _Row("amp", "Amp", "{config}/amp", _SHARED, _SHARED_CONFIG),
    _Row("antigravity", "Antigravity", ".gemini/antigravity", _SHARED),
    _Row("antigravity-cli", "Antigravity CLI", ".gemini/antigravity-cli", _SHARED),
    _Row("astrbot", "AstrBot", ".astrbot", "data/skills", "{home}/data/skills"),
    _Row("augment", "Augment", ".augment"),
    _Row("autohand-code", "Autohand Code CLI", ".autohand", variable="AUTOHAND_HOME"),
    _Row("bob", "IBM Bob", ".bob"),
    _Row("cline", "Cline", ".cline", _SHARED, _SHARED_USER),
    _Row("codearts-agent", "CodeArts Agent", ".codeartsdoer"),
    _Row("codebuddy", "CodeBuddy", ".codebuddy"),
    _Row("codemaker", "Codemaker", ".codemaker"),
    _Row("codestudio", "Code Studio", ".codestudio"),
    _Row("command-code", "Command Code", ".commandcode"),
    _Row("continue", "Continue", ".continue"),
    _Row("cortex", "Cortex Code", ".snowflake/cortex", ".cortex/skills"),
    _Row("crush", "Crush", ".config/crush", ".crush/skills"),
    _Row("deepagents", "Deep Agents", ".deepagents", _SHARED, "{home}/agent/skills"),
    _Row("devin", "Devin for Terminal", "{config}/devin", ".devin/skills"),
    _Row("dexto", "Dexto", ".dexto", _SHARED, _SHARED_USER),
    _Row("droid", "Droid", ".factory", _SHARED),
    _Row("eve", "Eve", "", "agent/skills", None),
    _Row("firebender", "Firebender", ".firebender", _SHARED),
    _Row("forgecode", "ForgeCode", ".forge"),
    _Row("fx", "fx", ".fx", _SHARED, _SHARED_USER),
    _Row("goose", "Goose", "{config}/goose", ".goose/skills"),
    _Row("grok", "Grok Build", ".grok", variable="GROK_HOME"),
    _Row("iflow-cli", "iFlow CLI", ".iflow"),
    _Row("inference-sh", "inference.sh", ".inferencesh"),
    _Row("jazz", "Jazz", ".jazz"),
    _Row("junie", "Junie", ".junie"),
    _Row("kilo", "Kilo Code", ".kilo", _SHARED, markers=("{user}/.kilocode",)),
    _Row("kimchi", "Kimchi", ".config/kimchi", ".kimchi/skills", "{home}/harness/skills"),
    _Row(
        "kimi-code-cli",
        "Kimi Code CLI",
        ".kimi-code",
        _SHARED,
        _SHARED_USER,
        markers=("{user}/.kimi",),
    ),
    _Row("kiro-cli", "Kiro CLI", ".kiro"),
    _Row("kode", "Kode", ".kode"),
    _Row("lingma", "Lingma", ".lingma"),
    _Row("loaf", "Loaf", ".loaf", _SHARED, _SHARED_USER),
    _Row("mcpjam", "MCPJam", ".mcpjam"),
    _Row("minimax-code", "MiniMax Code", ".minimax"),
    _Row("mistral-vibe", "Mistral Vibe", ".vibe", variable="VIBE_HOME"),
    _Row("moxby", "Moxby", ".moxby"),
    _Row("mux", "Mux", ".mux"),
    _Row("neovate", "Neovate", ".neovate"),
    _Row("ona", "Ona", ".ona"),
    _Row("openhands", "OpenHands", ".openhands"),
    _Row("pi", "Pi", ".pi/agent", _SHARED, _SHARED_USER),
    _Row("pochi", "Pochi", ".pochi"),
    _Row("posit-assistant", "Posit Assistant", ".posit/assistant", markers=("{user}/.positai",)),
    _Row(
        "promptscript",
        "PromptScript",
        "",
        _SHARED,
        None,
        markers=("{project}/.promptscript", "{project}/promptscript.yaml"),
    ),
    _Row("qoder", "Qoder", ".qoder"),
    _Row("qoder-cn", "Qoder CN", ".qoder-cn", ".qoder/skills"),
    _Row("qwen-code", "Qwen Code", ".qwen"),
    _Row("reasonix", "Reasonix", ".reasonix"),
    _Row("replit", "Replit", "", _SHARED, _SHARED_CONFIG, markers=("{project}/.replit",)),
    _Row("roo", "Roo Code", ".roo"),
    _Row("rovodev", "Rovo Dev", ".rovodev"),
    _Row("sarvam-code", "Sarvam Code", ".sarvam", _SHARED, _SHARED_USER, "SARVAM_HOME"),
    _Row("tabnine-cli", "Tabnine CLI", ".tabnine", ".tabnine/agent/skills", "{home}/agent/skills"),
    _Row("terramind", "Terramind", ".terramind"),
    _Row("tinycloud", "Tinycloud", ".tinycloud"),
    _Row("trae", "Trae", ".trae"),
    _Row("trae-cn", "Trae CN", ".trae-cn", ".trae/skills"),
    _Row("universal", "Universal", "", _SHARED, _SHARED_USER),
    _Row("warp", "Warp", ".warp", _SHARED, _SHARED_USER),
    _Row("windsurf", "Windsurf", ".codeium/windsurf", ".windsurf/skills"),
    _Row("zcode", "ZCode", ".zcode"),
    _Row("zed", "Zed", "{config}/zed", _SHARED, _SHARED_USER),
    _Row("zencoder", "Zencoder", ".zencoder"),
    _Row("zenflow", "Zenflow", ".zencoder"),
)
