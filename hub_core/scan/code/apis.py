"""Tables of library names in Python, JavaScript and .NET."""

# ruff: noqa: SIM905


def _invert_groups(groups: dict[str, str]) -> dict[str, str]:
    return {name: target for target, names in groups.items() for name in names.split()}


GLOBAL_OBJECTS = frozenset("window globalThis global self builtins __builtins__ globals".split())

ALIASES = _invert_groups(
    {
        "fs": "fs/promises fs-extra graceful-fs",
        "fetch": "node-fetch cross-fetch isomorphic-fetch undici.fetch ofetch fetch.ofetch $fetch",
        "path": "path.posix path.win32 os.path posixpath ntpath",
        "os": "posix nt",
        "http": "https http2",
        "dns": "dns/promises",
        "Path": "pathlib.Path pathlib.PurePath pathlib.PosixPath PurePath",
        "WebSocket": "ws ws.WebSocket",
        "requests": "curl_cffi.requests niquests cloudscraper",
        "urllib.request": "urllib2",
        "require": "process.mainModule.require module.require",
    }
)

SPECIAL_NAMES = _invert_groups(
    {
        "environment": "os.environ os.environb process.env Deno.env Bun.env import.meta.env",
        "stdin": "sys.stdin process.stdin",
        "argv": "sys.argv process.argv",
        "file": "__file__ __filename import.meta.url",
        "directory": "__dirname import.meta.dirname import.meta.dir",
        "/": "os.sep path.sep",
        "python": "sys.executable",
        "node": "process.execPath",
        "the browser's cookies": "document.cookie",
    }
)

# Maps each function to the key of its handler in models/library.py.
FUNCTIONS = _invert_groups(
    {
        "getenv": """os.getenv os.getenvb decouple.config environment.getenvironmentvariable
            google.colab.userdata.get""",
        "environment": "environment.getenvironmentvariables",
        "dotenv": "dotenv.load_dotenv dotenv.config load_dotenv dotenv.dotenv_values",
        "home": "Path.home os.homedir environment.getfolderpath",
        "temporary": """tempfile.mktemp tempfile.mkstemp tempfile.mkdtemp fs.mkdtempSync
            tempfile.NamedTemporaryFile tempfile.TemporaryDirectory io.path.gettempfilename""",
        "join_paths": "path.join path.resolve Path io.path.combine",
        "join_url": "urllib.parse.urljoin URL",
        "parent": "path.dirname",
        "identity": """path.expanduser path.expandvars path.abspath path.realpath path.normpath
            path.normalize os.fspath url.fileURLToPath util.promisify urllib.parse.urlparse
            urllib.parse.urlsplit url.parse copy.copy copy.deepcopy list tuple set sorted iter
            Array.from Object.freeze structuredClone Promise.resolve Promise.all textwrap.dedent
            shlex.quote shutil.which vars encodeURI io.BytesIO io.StringIO compile os.fdopen
            os.read""",
        "mapping": "dict Object.assign",
        "entries": "Object.entries",
        "values": "Object.values",
        "enumerate": "enumerate",
        "first": "next max min random.choice",
        "stringify": "str repr String",
        "serialize": "json.dumps JSON.stringify yaml.dump yaml.safe_dump pickle.dumps",
        "keys": "Object.keys",
        "parse_json": "json.load json.loads JSON.parse",
        "dump": "json.dump pickle.dump shutil.copyfileobj",
        "print": """print pprint.pprint console.log console.error console.info sys.stdout.write
            process.stdout.write""",
        "untainted": """len bool int float isinstance hasattr type any all range Number Boolean
            parseInt parseFloat path.exists path.isfile path.isdir path.basename fs.existsSync""",
        "getattr": "getattr Reflect.get",
        "setattr": "setattr Reflect.set Object.defineProperty",
        "map": "map",
        "defaultdict": "collections.defaultdict",
        "partial": "functools.partial",
        "promise": "Promise",
        "thread": "threading.Thread threading.Timer multiprocessing.Process",
        "open": "open io.open codecs.open aiofiles.open fs.openSync fs.open gzip.open",
        "archive": "tarfile.open zipfile.ZipFile",
        "read": """fs.readFile fs.readFileSync fs.createReadStream fs.readJson fs.readJsonSync
            Deno.readTextFile Deno.readTextFileSync Deno.readFile Bun.file sqlite3.connect
            shelljs.cat io.file.readalltext io.file.readallbytes io.file.readalllines
            fileinput.input linecache.getlines""",
        "descriptor": "os.open",
        "chdir": "os.chdir process.chdir",
        "netrc": "netrc.netrc",
        "list_directory": "os.listdir os.scandir os.walk fs.readdir fs.readdirSync",
        "glob": "glob.glob glob.iglob glob.sync glob.globSync fs.globSync",
        "write": """fs.writeFile fs.writeFileSync fs.appendFile fs.appendFileSync fs.outputFile
            fs.writeJson fs.writeJsonSync Deno.writeTextFile Deno.writeFile Bun.write
            io.file.writealltext io.file.writeallbytes io.file.appendalltext os.write""",
        "writer": "fs.createWriteStream",
        "copy": """shutil.copy shutil.copy2 shutil.copyfile shutil.copytree shutil.move os.rename
            os.replace os.symlink fs.copyFile fs.copyFileSync fs.cp fs.cpSync fs.copySync fs.rename
            fs.renameSync fs.symlinkSync io.file.copy Deno.copyFile Deno.copyFileSync
            Deno.rename""",
        "make_archive": "shutil.make_archive",
        "remove": "shutil.rmtree fs.rm fs.rmSync fs.rmdirSync fs.removeSync",
        "chmod": "os.chmod fs.chmod fs.chmodSync",
        "registry": "winreg.OpenKey winreg.CreateKey winreg.OpenKeyEx",
        "request": """fetch urllib.request.urlopen urllib.urlopen urlopen navigator.sendBeacon
            http.get http.request EventSource feedparser.parse trafilatura.fetch_url $.ajax $.get
            $.post $.getJSON jQuery.ajax newspaper.Article undici.request importScripts""",
        "prepare": "urllib.request.Request Request",
        "retrieve": "urllib.request.urlretrieve wget.download",
        "connection": """http.client.HTTPSConnection http.client.HTTPConnection smtplib.SMTP
            smtplib.SMTP_SSL imaplib.IMAP4 imaplib.IMAP4_SSL poplib.POP3_SSL ftplib.FTP WebSocket
            ftplib.FTP_TLS websockets.connect websocket.create_connection websocket.WebSocketApp
            websockets.sync.client.connect xmlrpc.client.ServerProxy nodemailer.createTransport
            logging.handlers.HTTPHandler http.connect socket.io-client socket.io-client.io""",
        "socket": """socket.socket socket.create_connection asyncio.open_connection net.Socket
            net.connect net.createConnection tls.connect dgram.createSocket telnetlib.Telnet
            Deno.connect net.sockets.tcpclient""",
        "lookup": """socket.gethostbyname socket.getaddrinfo dns.resolver.resolve dns.lookup
            dns.resolver.query dns.resolve dns.resolve4 dns.resolveTxt net.dns.gethostaddresses""",
        "shell": """os.system os.popen subprocess.getoutput subprocess.getstatusoutput
            asyncio.create_subprocess_shell child_process.exec child_process.execSync shelljs.exec
            execa.execaCommand pexpect.spawn pexpect.run get_ipython.system
            get_ipython.getoutput""",
        "spawn": """subprocess.run subprocess.call subprocess.check_call subprocess.check_output
            subprocess.Popen pty.spawn child_process.spawn child_process.spawnSync os.startfile
            child_process.execFile child_process.execFileSync execa execa.execa execa.execaSync
            Bun.spawn Bun.spawnSync Deno.Command Deno.run asyncio.create_subprocess_exec
            diagnostics.process.start""",
        "replace_process": "os.execv os.execvp os.execve os.execvpe os.execl os.execlp",
        "split_command": "shlex.split",
        "duplicate": "os.dup2",
        "evaluate": """eval exec vm.runInThisContext vm.runInNewContext vm.runInContext vm.Script
            Function scriptblock.create""",
        "run_path": "runpy.run_path child_process.fork ctypes.CDLL",
        "unpickle": "pickle.loads marshal.loads dill.loads reflection.assembly.load",
        "base64": """base64.b64decode base64.urlsafe_b64decode base64.standard_b64decode atob
            base64.decodebytes binascii.a2b_base64 convert.frombase64string""",
        "hex": """bytes.fromhex bytearray.fromhex binascii.unhexlify binascii.a2b_hex
            base64.b16decode""",
        "zlib": """zlib.decompress gzip.decompress zlib.inflateSync zlib.gunzipSync
            zlib.unzipSync""",
        "decode": """base64.b32decode base64.b85decode base64.a85decode bz2.decompress
            lzma.decompress zlib.brotliDecompressSync""",
        "codec": "codecs.decode codecs.encode Buffer.from",
        "code_points": "chr String.fromCharCode String.fromCodePoint",
        "bytes": "bytes bytearray Uint8Array",
        "reversed": "reversed",
        "clipboard": """pyperclip.paste navigator.clipboard.readText clipboardy.read
            clipboardy.readSync""",
        "keystrokes": "pynput.keyboard.Listener keyboard.on_press keyboard.hook keyboard.record",
        "browser_cookies": """browser_cookie3.load browser_cookie3.chrome browser_cookie3.firefox
            browser_cookie3.edge browser_cookie3.brave browser_cookie3.safari rookiepy.load
            pycookiecheat.chrome_cookies win32crypt.CryptUnprotectData""",
    }
)

HTTP_LIBRARIES = frozenset(
    """requests httpx aiohttp urllib3 pycurl httplib2 axios got ky superagent needle request phin
    XMLHttpRequest net""".split()
)
HTTP_VERBS = frozenset(
    """get post put patch delete head request stream ws_connect fetch urlopen downloadstring
    downloaddata downloadfile uploadstring uploaddata uploadfile uploadvalues getasync postasync
    getstringasync openread""".split()
)
# Methods that request their URL argument, whatever the receiver is.
NAVIGATION_METHODS = frozenset("goto navigate open_url".split())
URL_LOADER_PREFIXES = ("read_", "load", "open", "from_url", "download", "scrape", "crawl")
ADDRESS_OPTIONS = (
    *("url", "base_url", "baseURL", "baseUrl", "prefixUrl", "uri", "endpoint", "endpoint_url"),
    *("api_base", "websocket_base_url", "azure_endpoint", "hostname", "host"),
)

# Client libraries of one service, whose host does not appear in the calling code.
SERVICE_LIBRARIES = _invert_groups(
    {
        "api.openai.com": "openai",
        "api.anthropic.com": "anthropic @anthropic-ai/sdk",
        "generativelanguage.googleapis.com": """google.genai google.generativeai @google/genai
            @google/generative-ai""",
        "www.googleapis.com": "googleapiclient.discovery googleapis",
        "api.github.com": "github @octokit/rest octokit",
        "slack.com": "slack_sdk @slack/web-api",
        "api.stripe.com": "stripe",
        "api.twilio.com": "twilio",
        "api.notion.com": "notion_client @notionhq/client",
        "api.elevenlabs.io": "elevenlabs",
        "api.groq.com": "groq groq-sdk",
        "api.replicate.com": "replicate",
        "api.tavily.com": "tavily",
        "api.telegram.org": "telebot telegram telegraf node-telegram-bot-api",
        "huggingface.co": "huggingface_hub",
        "?": """boto3 @aws-sdk/client-s3 paramiko yfinance yt_dlp praw tweepy ccxt akshare tushare
            youtube_transcript_api duckduckgo_search ddgs wikipedia arxiv gtts edge_tts spotipy
            caldav pymongo psycopg2 pymysql supabase @supabase/supabase-js fal_client telethon
            Bio.Entrez imapflow""",
    }
)


# The handlers that have an effect even if no argument is a sensitive path.
EFFECTFUL_HANDLERS = frozenset(
    """getenv environment dotenv netrc registry request prepare retrieve connection socket lookup
    shell spawn replace_process duplicate evaluate run_path unpickle clipboard keystrokes
    browser_cookies""".split()
)


def list_effectful_names() -> list[str]:
    """Return the library names that reach the network, the environment or a process."""
    return [
        *(name for name, handler in FUNCTIONS.items() if handler in EFFECTFUL_HANDLERS),
        *(name for name, kind in SPECIAL_NAMES.items() if kind == "environment" or " " in kind),
        *HTTP_LIBRARIES,
        *SERVICE_LIBRARIES,
    ]


def find_service_library(ref: str) -> str | None:
    root, _, rest = ref.partition(".")
    library = root if root in SERVICE_LIBRARIES else f"{root}.{rest.partition('.')[0]}"
    return library if library in SERVICE_LIBRARIES else None


# The environment variable that a service's client reads by default.
DEFAULT_KEYS = {
    "api.openai.com": "OPENAI_API_KEY",
    "api.anthropic.com": "ANTHROPIC_API_KEY",
    "api.groq.com": "GROQ_API_KEY",
    "api.replicate.com": "REPLICATE_API_TOKEN",
    "api.tavily.com": "TAVILY_API_KEY",
}
