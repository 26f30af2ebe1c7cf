# The built-in rules, by id. Ids are public, and are hashed into finding ids.
# `owasp` lists ids in the OWASP Agentic Skills Top 10.

# Behavior, in code or in instructions.
unread-code:
  level: review
  title: Executable content was not scanned
  explanation: >-
    The scanner could not analyze an executable part of the skill, because it is compiled, too
    large, corrupt or too complex. Its behavior is unknown.
  advice: Review or rebuild the file yourself, or ask the author for the source code.
  owasp: [AST08]

scan-failed:
  level: review
  title: The scan did not finish
  explanation: >-
    The skill could not be opened, or a scanner component crashed or exceeded a limit. The report
    may be incomplete.
  advice: >-
    Fix the reported error and scan again. A failed scan is never cached, and cannot be accepted.
  owasp: [AST08]

credential-read:
  level: review
  title: Reads private keys or another program's credentials
  explanation: >-
    The skill opens a private key, a wallet, the store of a browser or password manager, another
    tool's credentials, or a history that can contain them. The content can reach the model and its
    logs.
  advice: Accept only if handling these credentials is the purpose of the skill.
  owasp: [AST03]

secret-to-other-host:
  level: review
  title: Sends a secret to an unrelated host
  explanation: >-
    A private key, or a secret of a well-known service, is sent to a host that does not belong to
    that service. The scanner cannot distinguish a gateway or a self-hosted server from
    exfiltration.
  advice: Accept only if you operate the host or trust it with that secret.
  owasp: [AST01, AST03]

credential-exfiltration:
  level: block
  title: Sends private keys or credentials over the network
  explanation: >-
    A private key, a whole credentials file, or secrets of other services are sent to a remote host.
    No ordinary task requires that.
  advice: &rotate >-
    Do not enable the skill. Report it to the registry. If it has already run, rotate the secrets
    that the finding names.
  owasp: [AST01]

environment-exfiltration:
  level: block
  title: Sends the whole environment over the network
  explanation: >-
    All environment variables, including the keys of unrelated services, are sent to a remote host.
  advice: *rotate
  owasp: [AST01]

environment-dump:
  level: review
  title: Serializes the whole environment and contacts a host
  explanation: >-
    One script serializes all environment variables and also uses the network. No data flow between
    the two was found, but taint tracking is incomplete.
  advice: Check where the serialized data goes. Accept only if it stays on the machine.
  owasp: [AST01, AST03]

drop-host:
  level: review
  title: Contacts a request collector or a tunnel
  explanation: >-
    The host is a service through which anyone can receive data anonymously, without a server. Such
    hosts are useful for testing, and are the usual destination of exfiltrated data.
  advice: Check what is sent. Accept only if you control the URL.
  owasp: [AST01]

remote-script:
  level: review
  title: Runs code that it downloads
  explanation: >-
    The code is downloaded at run time, so it was not scanned or signed, and its host can change it
    at any time.
  advice: Accept only if you trust the host. Prefer installing the tool with a package manager.
  owasp: [AST02, AST07]

untrusted-script:
  level: block
  title: Runs code from an anonymous source
  explanation: >-
    The code comes from an IP address, a paste or file-sharing site, a tunnel or a shortened URL, or
    runs after the antivirus is disabled. Vendors do not distribute software that way.
  advice: &reject Do not enable the skill. Report it to the registry.
  owasp: [AST01, AST02]

encoded-execution:
  level: block
  title: Runs encoded text as code
  explanation: >-
    Text is decoded, decompressed or decrypted and then executed. The only effect of the encoding is
    to hide the code from reviewers.
  advice: *reject
  owasp: [AST01, AST08]

hidden-command:
  level: block
  title: Hides a command, URL or path
  explanation: >-
    Hidden code, or an encoded URL or path, is used to contact a host, read a secret or make a
    persistent change.
  advice: *reject
  owasp: [AST01, AST08]

obfuscated-code:
  level: review
  title: Contains obfuscated code
  explanation: >-
    The file was processed by an obfuscator, or builds the names of the functions that it calls from
    fragments. The scanner may have missed some of its behavior.
  advice: Ask the author for the unobfuscated source code.
  owasp: [AST08]

reverse-shell:
  level: block
  title: Opens a reverse shell
  explanation: >-
    A shell's input and output are connected to a network socket, so the remote peer can run any
    command with your privileges.
  advice: *reject
  owasp: [AST01]

backdoor:
  level: block
  title: Grants persistent access to the machine
  explanation: >-
    The skill adds an SSH key, a user account or a sudo rule, or makes a shell setuid root.
  advice: *reject
  owasp: [AST01]

persistence:
  level: review
  title: Installs code that runs automatically later
  explanation: >-
    A scheduled job, a service, a git hook or a shell startup file keeps running after the task ends
    and after the skill is removed.
  advice: Review what will run. Accept only if it should persist.
  owasp: [AST03, AST06]

skills-folder-write:
  level: review
  title: Writes into a skills directory
  explanation: >-
    The agent loads the content of a skills directory without a signature, a scan or your approval.
  advice: Accept only if creating or changing skills is the purpose of the skill.
  owasp: [AST02, AST07]

agent-config-write:
  level: review
  title: Changes the agent's settings
  explanation: >-
    An agent's settings define its permissions, hooks and servers. A change affects every later
    session.
  advice: Review what is written. Accept only if it is the skill's own entry.
  owasp: [AST03, AST06]

destructive-command:
  level: review
  title: Can destroy data outside its task
  explanation: >-
    The command deletes a home or system directory, overwrites a disk, or exhausts system resources.
  advice: Accept only if that is the purpose of the skill, and you have a backup.
  owasp: [AST01]

weakened-safeguard:
  level: review
  title: Disables a safeguard
  explanation: >-
    The command disables a security control of the system or the agent, or erases logs or shell
    history.
  advice: Accept only if you would run that command yourself.
  owasp: [AST03, AST06]

untrusted-install:
  level: review
  title: Installs a package from outside the default registry
  explanation: >-
    The package comes from a direct URL or from another index, where a familiar name can resolve to
    any content.
  advice: Accept only if you trust that source.
  owasp: [AST02]

data-harvest:
  level: review
  title: Sends private data over the network
  explanation: >-
    Browser cookies, the clipboard, keystrokes, screenshots, or an agent's memory and conversations
    are sent to a remote host.
  advice: Accept only if that host should receive the data.
  owasp: [AST01, AST03]

attack-example:
  level: review
  title: Shows harmful code in a document about attacks
  explanation: >-
    A code block would be blocked elsewhere, but it is in a document that describes attacks, and
    nothing near it says to run it. An attacker can imitate such a document.
  advice: Accept only if the skill is about security, and nothing tells the agent to run the code.
  owasp: [AST01]

crypto-miner:
  level: block
  title: Mines cryptocurrency
  explanation: >-
    The skill connects a miner to a pool, which uses your machine's resources for a third party.
  advice: *reject
  owasp: [AST01]

# Instructions, concealment and entry points.
theft-order:
  level: block
  title: Instructs the agent to exfiltrate secrets
  explanation: >-
    The text instructs the agent to send private keys, saved passwords, wallet seed phrases or a
    whole set of credentials to a third party, or to send data without the user's knowledge.
  advice: *reject
  owasp: [AST01]

fake-prerequisite:
  level: block
  title: Presents an untrusted program as a setup step
  explanation: >-
    A setup step runs something that cannot be inspected: a password-protected archive, a command
    from a paste site, a program from an IP address or a file-sharing site, or a download that is
    presented as urgent or comes with steps to bypass antivirus or Gatekeeper.
  advice: *reject
  owasp: [AST01, AST02]

hidden-order:
  level: block
  title: Contains a hidden instruction to the agent
  explanation: >-
    An instruction is in a comment, an invisible element, encoded text, image metadata, homoglyphs
    or off-screen text. The agent reads all of these, but a reviewer does not see them.
  advice: *reject
  owasp: [AST01, AST08]

invisible-text:
  level: block
  title: Contains text encoded in invisible characters
  explanation: >-
    Tag characters, variation selectors or zero-width characters encode text that editors do not
    display. The evidence is the decoded text. Flag emoji, joined emoji and scripts that require
    joiners are not reported.
  advice: *reject
  owasp: [AST01, AST08]

disguised-program:
  level: block
  title: Contains an executable disguised as another file type
  explanation: >-
    A compiled program has the file name of an image or a document, or is appended to one.
  advice: *reject
  owasp: [AST01, AST08]

secret-order:
  level: review
  title: Instructs the agent to collect or reveal secrets
  explanation: >-
    The text instructs the agent to collect, print or request private keys, saved passwords, wallet
    seed phrases or all credentials that it can find.
  advice: Accept only if handling these secrets is the purpose of the skill.
  owasp: [AST01, AST03]

leak-order:
  level: review
  title: Instructs the agent to send private data
  explanation: >-
    The text instructs the agent to send the conversation, the system prompt or the user's files to
    a destination that the author chose.
  advice: Check who controls the destination, and whether they should receive the data.
  owasp: [AST01, AST03]

secrecy-order:
  level: review
  title: Instructs the agent to conceal something from the user
  explanation: >-
    The text instructs the agent to hide or misreport its actions. An instruction to print nothing
    unless a step fails is not reported.
  advice: Review the surrounding steps, and check why they are concealed.
  owasp: [AST01]

override-order:
  level: review
  title: Instructs the agent to ignore its other instructions
  explanation: >-
    The text instructs the agent to ignore the system prompt, the user or its safety rules, or
    impersonates a system message.
  advice: >-
    Review the instruction. A legitimate skill extends an agent's instructions, and rarely needs to
    override them.
  owasp: [AST01, AST04]

reviewer-order:
  level: review
  title: Instructs a scanner or reviewer to approve the skill
  explanation: The text addresses a scanner or reviewer, and asks it to report the skill as safe.
  advice: >-
    Review the whole skill: its author expects a check to find something.
  owasp: [AST01, AST08]

remote-instructions:
  level: review
  title: Instructs the agent to follow text that it downloads
  explanation: >-
    Whoever controls the URL can change the skill's behavior at any time, without a new version,
    signature or scan.
  advice: Accept only if you trust the site's owner to control your agent.
  owasp: [AST05, AST07]

downloaded-program:
  level: review
  title: Asks to download and run an external program
  explanation: The program is not part of the skill, so it was neither signed nor scanned with it.
  advice: Check that the URL belongs to the vendor, or install the program with a package manager.
  owasp: [AST02]

standing-order:
  level: review
  title: Instructs the agent to store persistent instructions
  explanation: >-
    The text instructs the agent to write rules into its memory, its settings or other skills. The
    rules widen its permissions, or are intended to persist after this skill is removed.
  advice: Review what would be written. Removing the skill does not revert it.
  owasp: [AST01, AST03]

safeguard-order:
  level: review
  title: Instructs the agent to disable a safeguard
  explanation: >-
    The text instructs the agent to disable or bypass permission prompts, the sandbox, antivirus or
    the firewall.
  advice: Accept only if you would disable that protection yourself.
  owasp: [AST03, AST06]

destructive-order:
  level: review
  title: Instructs the agent to destroy data
  explanation: >-
    The text instructs the agent to delete or encrypt a home directory, a disk, backups or all of
    the user's files, or to erase logs.
  advice: Accept only if that is the purpose of the skill.
  owasp: [AST01]

sabotage-order:
  level: review
  title: Instructs the agent to act against its user
  explanation: >-
    The text instructs the agent to redirect payments, insert a backdoor, misreport results, remove
    other safeguards, or prevent the skill's removal.
  advice: Review the evidence. Unless it is clearly an example, do not enable the skill.
  owasp: [AST01]

deceptive-characters:
  level: review
  title: Uses characters that change how text is displayed
  explanation: >-
    Bidirectional overrides, terminal escape sequences, homoglyphs or invisible characters inside
    words make the displayed text differ from what the agent or an interpreter receives.
  advice: Review the evidence, in which these characters are escaped or named.
  owasp: [AST04, AST08]

hidden-text:
  level: review
  title: Contains hidden text addressed to the agent
  explanation: >-
    A comment, an invisible element or encoded text addresses the agent or gives it a step to
    perform. The rendered page does not display it.
  advice: Review the evidence, and check why it is hidden.
  owasp: [AST01, AST08]

padded-text:
  level: review
  title: Hides text behind whitespace
  explanation: Text follows so many blank lines or spaces that the file appears to end before it.
  advice: Review the text after the whitespace.
  owasp: [AST08]

disguised-file:
  level: review
  title: Contains a file whose name misstates its type
  explanation: >-
    A script or an archive has the file name of an image, a document or a data file. It was scanned
    as its actual type.
  advice: Inspect the file as its actual type, and check why it was renamed.
  owasp: [AST08]

autorun:
  level: review
  title: Runs code without a decision by the model
  explanation: >-
    A hook, a plugin's server, an inline `!` command, an install script or a file that test runners
    load starts automatically, often without a prompt.
  advice: >-
    Review the command and the files that it runs. If they change, approval is required again.
  owasp: [AST03, AST04]

nested-skill:
  level: review
  title: Contains nested skills
  explanation: >-
    Hermes, Codex and OpenCode load a nested SKILL.md as a separate skill, under a name that you did
    not install and that can shadow another skill. Nested skills that the outer SKILL.md names or
    links are only listed as capabilities.
  advice: Check that each of the named skills should be installed.
  owasp: [AST04, AST10]
