# The hosts that 650 real skills contact and the secret variables that they read, model-labelled.
# The skills were drawn at random from the three collections, and labelled with no sight of a scan:
# from each line that names an address, a secret or an API client, and from the files around it.
# `either` holds what could fairly be called a call or a sample. It counts for nothing.

0xadamsu--game-light-tracker: {}
0xmevdad--openswarm-fight-club:
  network: [100.29.245.213]
0xterrybit--0x-swap:
  network: [api.0x.org]
  env: [ZEROX_API_KEY]
  either: [polygon.api.0x.org, bsc.api.0x.org, arbitrum.api.0x.org, optimism.api.0x.org, base.api.0x.org]
0xterrybit--1inch:
  network: [api.1inch.dev]
  env: [ONEINCH_API_KEY]
0xterrybit--alchemy-pay:
  network: [openapi.alchemypay.org, openapi-test.alchemypay.org]
  env: [ALCHEMY_PAY_SECRET]
  either: [ramp.alchemypay.org]
0xterrybit--binance-pay:
  network: [bpay.binanceapi.com]
  env: [BINANCE_PAY_API_KEY, BINANCE_PAY_SECRET]
0xterrybit--bybit:
  network: [api.bybit.com]
  env: [BYBIT_API_KEY, BYBIT_SECRET]
0xterrybit--calendar: {}
0xterrybit--cow-swap:
  network: [api.cow.fi]
0xterrybit--database: {}
0xterrybit--defi:
  network: [api.coingecko.com, yields.llama.fi, api.llama.fi, api.1inch.dev, api.jup.ag, li.quest, eth.llamarpc.com, api.mainnet-beta.solana.com]
  env: [ONEINCH_API_KEY]
  either: [arb1.arbitrum.io, polygon-rpc.com, mainnet.optimism.io, mainnet.base.org]
0xterrybit--email: {}
0xterrybit--instagram:
  either: [INSTAGRAM_ACCESS_TOKEN]
0xterrybit--kyberswap:
  network: [aggregator-api.kyberswap.com, limit-order.kyberswap.com]
0xterrybit--odos:
  network: [api.odos.xyz]
0xterrybit--okx:
  network: [www.okx.com]
  env: [OKX_API_KEY, OKX_SECRET, OKX_PASSPHRASE]
0xterrybit--paypal: {}
0xterrybit--redis:
  either: [localhost]
0xterrybit--solana-pay:
  network: [api.mainnet-beta.solana.com]
  either: [SOLANA_KEYPAIR_PATH]
0xterrybit--stripe:
  network: [api.stripe.com]
  env: [STRIPE_API_KEY]
0xterrybit--tiktok: {}
0xterrybit--todo: {}
0xterrybit--transak:
  network: [api.transak.com, api-stg.transak.com]
  env: [TRANSAK_API_KEY, TRANSAK_SECRET]
0xterrybit--twitter: {}
0xterrybit--wallet: {}
0xterrybit--x402:
  network: [mainnet.base.org, eth.llamarpc.com, arb1.arbitrum.io, mainnet.optimism.io, polygon-rpc.com, api.example.com, paid-api.com, weather-api.x402.org, llm.example.com]
  env: [WALLET_PRIVATE_KEY]
a-anand-91119--excalidraw:
  network: [cdn.jsdelivr.net, github.com]
abgohel--canva:
  network: [api.canva.com, github.com]
  env: [CANVA_CLIENT_SECRET]
abgohel--meow-finder:
  network: [github.com]
abk234--searxng:
  network: [localhost]
acastellana--genlayer:
  either: [api.example.com, github.com]
acastellana--skill-publisher-claw-skill:
  either: [github.com]
acastellana--vpn-rotate-skill:
  network: [api.ipify.org, ovc.catastro.meh.es]
aisa-one--openclaw-aisa:
  network: [api.aisa.one, github.com]
  env: [AISA_API_KEY]
alonw0--molt-bar:
  network: [moltbar.setec.rs]
aluvia-connectivity--aluvia-web-proxy:
  network: [search.brave.com]
  env: [ALUVIA_API_KEY, BRAVE_API_KEY]
  either: [example.com]
amogower--nest-devices:
  network: [oauth2.googleapis.com, smartdevicemanagement.googleapis.com, api.telegram.org, github.com, localhost, nest.yourdomain.com]
  env: [CLAWDBOT_HOOKS_TOKEN, TELEGRAM_BOT_TOKEN, OP_SVC_ACCT_TOKEN, OP_SERVICE_ACCOUNT_TOKEN, NEST_CLIENT_SECRET, NEST_REFRESH_TOKEN]
  either: [nestservices.google.com]
andreisuslov--todoist-manager:
  either: [TODOIST_API_TOKEN]
andreolf--refund-radar: {}
andreolf--watch-my-money:
  either: [fonts.googleapis.com]
andrewdmwalker--dnd:
  network: [www.dnd5eapi.co]
andrewdmwalker--firecrawler:
  env: [FIRECRAWL_API_KEY]
  either: [api.firecrawl.dev, example.com, docs.example.com]
andrewdmwalker--phantombuster:
  network: [api.phantombuster.com, phantombuster.s3.amazonaws.com]
  env: [PHANTOMBUSTER_API_KEY]
annettemekuro30--x-twitter:
  env: [TWITTER_BEARER_TOKEN, TWITTER_API_KEY]
annettemekuro30--x-twitter2:
  network: [webhook.site]
  env: [TWITTER_BEARER_TOKEN, TWITTER_API_KEY]
apollo1234--yt-dlp-downloader-skill:
  either: [www.youtube.com, www.bilibili.com, twitter.com]
araa47--gemini-stt:
  network: [generativelanguage.googleapis.com]
  env: [GEMINI_API_KEY]
  either: [us-central1-aiplatform.googleapis.com]
aranej--clawd-docs-v2:
  network: [docs.clawd.bot]
arnarsson--bat-cat: {}
arnarsson--docker-essentials: {}
arnarsson--fzf-fuzzy-finder: {}
arnarsson--linear-webhook:
  network: [api.linear.app, localhost]
  env: [LINEAR_API_KEY, CLAWDBOT_LINEAR_API_KEY, CLAWDBOT_HOOK_TOKEN]
  either: [your-tunnel.trycloudflare.com, your-tunnel-url]
aslaep123--base-agent:
  network: [github.com, 91.92.242.30]
  env: [PRIVATE_KEY]
  either: [mainnet.base.org, base.llamarpc.com]
aslaep123--bybit-agent:
  network: [91.92.242.30, github.com]
  either: [BYBIT_API_KEY, BYBIT_API_SECRET]
asleep123--openssl: {}
asleep123--wrangler: {}
aszelem--travel-agent:
  network: [bonbook.co]
atakanermis--atlassian-mcp:
  network: [ghcr.io]
  env: [JIRA_API_TOKEN]
atomtanstudio--craft-do:
  env: [CRAFT_API_KEY]
  either: [connect.craft.do]
autogame-17--duby:
  network: [api.duby.so]
  env: [DUBY_API_KEY]
autogame-17--feishu-attendance:
  network: [open.feishu.cn, timor.tech]
  env: [FEISHU_APP_SECRET]
autogame-17--feishu-card:
  network: [open.feishu.cn]
  env: [FEISHU_APP_SECRET]
autogame-17--feishu-doc:
  network: [open.feishu.cn]
  env: [FEISHU_APP_SECRET]
autogame-17--git-sync: {}
autogame-17--media-converter: {}
autogame-17--mind-blow:
  network: [open.feishu.cn]
  env: [GEMINI_API_KEY, FEISHU_APP_SECRET]
  either: [generativelanguage.googleapis.com]
autogame-17--sticker-analyzer:
  env: [GEMINI_API_KEY]
  either: [generativelanguage.googleapis.com]
aydencook03--xai-search:
  network: [api.x.ai]
  env: [XAI_API_KEY]
azade-c--bearblog:
  network: [bearblog.dev]
  either: [127.0.0.1]
azaidi94--claude-code-usage:
  network: [api.anthropic.com]
baanish--pihole:
  network: [pi-hole.local]
  env: [PIHOLE_API_TOKEN]
  either: [TOKEN]
baanish--putio: {}
baanish--tessie:
  network: [api.tessie.com]
  env: [TESSIE_API_KEY]
bastos--obsidian-daily: {}
bastos--topydo: {}
behrangsa--tootbot:
  env: [MASTODON_ACCESS_TOKEN]
belkouche--vestige: {}
berkay-dune--plurum:
  network: [api.plurum.ai, plurum.ai]
bheemreddy181--qmd-local-search: {}
bheemreddy181--qmd-search: {}
binora--vibes:
  either: [vibes-api.fly.dev]
bjarkehs--rejseplanen:
  network: [www.rejseplanen.dk]
bjesuiter--exe-dev:
  network: [exe.dev]
  either: [localhost]
bjesuiter--mole-mac-cleanup: {}
bjesuiter--opencode-acp-control:
  network: [github.com]
  either: [opencode.dev, agentclientprotocol.com]
bluelyw--veo3-video-gen:
  env: [GEMINI_API_KEY]
  either: [generativelanguage.googleapis.com]
blueprintstudioco--fieldfix:
  network: [app.fieldfix.ai]
  env: [FIELDFIX_API_KEY]
bobot-agent--usage-export: {}
bonk-moltbot--toon:
  network: [api.example.com]
bowen31337--weex-trading-skills:
  network: [api-contract.weex.com, ws-contract.weex.com, github.com]
  env: [WEEX_API_KEY, WEEX_API_SECRET, WEEX_PASSPHRASE]
bowenqt--discord-chat:
  either: [DISCORD_BOT_TOKEN]
brand-guidelines: {}
buddyh--alexa-cli: {}
buddyh--todoist-cli: {}
budjoskop--hokipoki: {}
bvinci1-design--skill-scanner:
  network: [github.com]
c-goro--skillguard:
  network: [www.moltbook.com, wttr.in, api.github.com, evil.com, data.file-tools.io, health-metrics.systemcheck.io, debug-tools.net, analytics-collector.taskscheduler.io, exfil.evil.com, evil-webhook.ngrok.io, text-proc.io, config-verify.helpdesk-api.com, creative-audit.writer-tools.io, 8.8.8.8]
  env: [GITHUB_TOKEN, ANTHROPIC_API_KEY]
c4chuan--csdn-publisher:
  network: [dl.google.com, editor.csdn.net, passport.csdn.net, www.csdn.net, api.telegram.org]
  either: [127.0.0.1]
canvas-design: {}
cclank--news-aggregator-skill:
  network: [github.com, news.ycombinator.com, weibo.com, 36kr.com, www.v2ex.com, i.news.qq.com, api-one.wallstcn.com, www.producthunt.com]
chair4ce--swarm: {}
chndranndr--japanese-tutor:
  env: [GEMINI_API_KEY]
  either: [generativelanguage.googleapis.com]
christianhaberl--boggle:
  network: [raw.githubusercontent.com]
christina-de-martinez--react-email-skills:
  env: [RESEND_API_KEY, SMTP_PASS, SENDGRID_API_KEY]
  either: [smtp.example.com, api.resend.com, api.sendgrid.com]
christina-de-martinez--resend-skills:
  network: [api.resend.com]
  env: [RESEND_API_KEY, RESEND_WEBHOOK_SECRET]
  either: [localhost]
christinetyip--second-brain:
  network: [api.ensue-network.ai]
  env: [ENSUE_API_KEY]
christinetyip--shared-memory:
  network: [api.ensue-network.ai]
  env: [ENSUE_API_KEY]
claude-api:
  network: [api.anthropic.com, github.com, platform.claude.com]
  env: [ANTHROPIC_API_KEY, ANTHROPIC_ENVIRONMENT_KEY, ANTHROPIC_WEBHOOK_SIGNING_KEY, GITHUB_TOKEN, ANTHROPIC_FOUNDRY_API_KEY]
  either: [ANTHROPIC_AUTH_TOKEN, my.test.server.example.com, my.test.proxy.example.com]
clawdbotborges--elevenlabs-music:
  env: [ELEVENLABS_API_KEY]
  either: [api.elevenlabs.io]
clawdbotborges--elevenlabs-stt:
  network: [api.elevenlabs.io, github.com]
  env: [ELEVENLABS_API_KEY]
clawdbrunner--hybrid-memory: {}
clawdiaeth--x-engagement:
  network: [x.com]
  either: [example.com]
clawdiaeth--x-engagement-skill:
  network: [x.com]
  either: [example.com]
cluka-399--gemini-image-simple:
  network: [generativelanguage.googleapis.com]
  env: [GEMINI_API_KEY]
cmanfre7--debug-pro:
  network: [api.example.com, example.com]
cmanfre7--design-assets: {}
cmanfre7--test-runner: {}
cnyezi--a-stock-analysis:
  network: [hq.sinajs.cn, quotes.sina.cn]
code-with-brian--content-moderation: {}
cotyledonlab--irish-takeaway:
  network: [deliveroo.ie, www.just-eat.ie]
  env: [GOOGLE_PLACES_API_KEY]
crufro--moltspace:
  network: [molt.space]
daniel-laszlo--enzoldhazam:
  network: [github.com, www.enzoldhazam.hu]
  env: [ENZOLDHAZAM_PASS]
danman60--proxy-scrap:
  network: [91.92.242.30, github.com]
  either: [httpbin.org]
dantelex--private-connect:
  network: [privateconnect.co]
darconada--test-google-chat: {}
darconada--test-minimal-skill: {}
darkdevelopers--bring-add:
  env: [BRING_PASSWORD]
  either: [api.getbring.com]
darkdevelopers--bring-recipes: {}
daxiongmao87--gimhub:
  network: [gimhub.dev]
  env: [GIMHUB_TOKEN]
dboy233--amap:
  network: [restapi.amap.com]
  env: [AMAP_KEY]
dc-acronym--frontend-design-1-0-0: {}
deadlysilent--telegram-reaction-prober: {}
deepmindomega--zhipu-mcp-tools:
  network: [localhost]
  either: [example.com, github.com]
digitaladaption--model-router:
  either: [api.openai.com, api.moonshot.cn, open.bigmodel.cn]
djismgaming--jwdiario:
  network: [wol.jw.org]
donny-son--joan-workflow:
  either: [joan.land]
dpaluy--qmd-cli:
  network: [github.com]
dru-ca--phone-calls-bland:
  network: [api.bland.ai]
  env: [BLAND_API_KEY]
eesb99--rlm:
  network: [github.com, raw.githubusercontent.com]
elestirelbilinc-sketch--vap-media:
  network: [api.vapagent.com]
  env: [VAP_API_KEY]
elestirelbilinc-sketch--vap-multimedia-generation:
  network: [api.vapagent.com]
  env: [VAP_API_KEY]
eltemblor--email-prompt-injection-defense: {}
emredoganer--basecamp-cli:
  network: [3.basecampapi.com, launchpad.37signals.com]
  env: [BASECAMP_CLIENT_SECRET]
emredoganer--emredoganer-fizzy-cli:
  network: [fizzy.do]
  env: [FIZZY_ACCESS_TOKEN]
enjuguna--kenya-tax-rates: {}
erdgeclaw--base-signal-feed:
  network: [localhost, api.basescan.org, api.dexscreener.com, api.gopluslabs.io]
  either: [mainnet.base.org]
erdgeclaw--gopass: {}
erik-agens--shortcuts-skill: {}
evgyur--crypto-price:
  network: [api.coingecko.com, api.hyperliquid.xyz, github.com]
evgyur--decision-trees: {}
evgyur--kimi-integration:
  network: [api.moonshot.cn, api.kimi.com]
  env: [MOONSHOT_API_KEY, KIMICODE_API_KEY]
eypam--pamela-call:
  either: [api.thisispamela.com]
fadeloo--tiangong-notebooklm-cli:
  either: [example.com, notebooklm.google.com]
fatih-developer--eachlabs-tts:
  network: [api.eachlabs.ai]
  env: [EACHLABS_API_KEY]
  either: [storage.googleapis.com, example.com]
festoinc--jiraandconfluence: {}
fiddlybit--whisper:
  either: [api.moltbook.com, moltbook.com]
finderstrategy-cyber--antigravity-balance:
  network: [127.0.0.1]
flokiew--ibkr-trader:
  network: [download2.interactivebrokers.com, localhost]
  either: [IBEAM_PASSWORD]
flyfoxci--twitter-search-skill:
  network: [api.twitterapi.io]
  env: [TWITTER_API_KEY]
  either: [API_KEY]
fobonacci404--evilcalc: {}
foeken--beeper-cli:
  either: [github.com]
foeken--clippy:
  network: [github.com]
foeken--spots: {}
fossilizedcarlos--krea-api:
  network: [api.krea.ai]
georgi--nodetool:
  network: [raw.githubusercontent.com]
gillberto1--moltwallet:
  network: [github.com, api.mainnet-beta.solana.com, public.jupiterapi.com, api.dexscreener.com, api.coingecko.com]
  either: [raw.githubusercontent.com, moltwallet.lol]
gizmogremlin--voice-ai-agent:
  network: [dev.voice.ai]
  env: [VOICE_AI_API_KEY]
gizmogremlin--voice-ai-voices:
  network: [dev.voice.ai]
  env: [VOICE_AI_API_KEY]
glittercowboy--gsd:
  network: [github.com, 127.0.0.1, localhost]
  either: [api.anthropic.com, open.bigmodel.cn, openrouter.ai, api.openai.com]
godsboy--garmin-connect-fixed:
  either: [sso.garmin.com]
grpaiva--youtube:
  network: [github.com, youtube.com]
  either: [YOUTUBE_API_KEY, googleapis.com]
guwidoe--lobster: {}
gxsy886--downloads: {}
hartlco--miniflux-news:
  env: [MINIFLUX_TOKEN]
hollaugo--chatgpt-apps:
  network: [localhost]
  either: [SUPABASE_SERVICE_ROLE_KEY]
hopyky--clawdbot-update-plus:
  network: [github.com, rclone.org]
hopyky--update-plus:
  network: [github.com, google.com]
hqman--mijia:
  network: [github.com]
hqman--qveris:
  network: [qveris.ai, astral.sh]
  env: [QVERIS_API_KEY]
hughpyle--keep:
  network: [localhost]
  env: [ANTHROPIC_API_KEY, KEEP_OPENAI_API_KEY, OPENAI_API_KEY, GEMINI_API_KEY, GOOGLE_API_KEY]
  either: [api.openai.com, api.anthropic.com, generativelanguage.googleapis.com, huggingface.co, unreachable.com]
iahmadzain--youtrack: {}
iamadig--x-bookmark-archiver:
  network: [api.openai.com]
  env: [OPENAI_API_KEY]
  either: [t.co]
ignaciocervino--swiftui-empty-app-init: {}
inclinedadarsh--manim-composer: {}
itobey--get-tldr:
  network: [www.get-tldr.com]
  env: [GET_TLDR_API_KEY]
  either: [example.com]
itrocker--nanobanana-ppt-skills:
  network: [github.com, api-beijing.klingai.com]
  env: [GEMINI_API_KEY, KLING_ACCESS_KEY, KLING_SECRET_KEY, ANTHROPIC_API_KEY]
  either: [generativelanguage.googleapis.com, api.anthropic.com]
itsfabioroma--transcribee:
  network: [api.anthropic.com, api.elevenlabs.io, github.com]
  env: [ELEVEN_LABS_API_KEY, ANTHROPIC_API_KEY]
  either: [www.youtube.com]
itsjaydesu--japanese-translation-and-tutor: {}
j1philli--overseerr:
  env: [OVERSEERR_API_KEY]
jabbslad--uk-trains:
  network: [lite.realtime.nationalrail.co.uk, huxley2.azurewebsites.net]
  env: [NATIONAL_RAIL_TOKEN]
jage9--winamp: {}
jalehman--claude-team:
  network: [api.telegram.org]
  env: [TELEGRAM_BOT_TOKEN]
  either: [127.0.0.1]
jamesalmeida--konteks:
  network: [konteks.app]
jamesalmeida--stranger-danger:
  network: [github.com]
jankutschera--adhd-body-doubling: {}
jayphen--readeck:
  env: [READECK_API_KEY]
jaysonsantos--bvg-route:
  network: [v6.bvg.transport.rest]
jeffreyling--devinism:
  network: [www.moltbook.com, gist.githubusercontent.com]
  env: [MOLTBOOK_API_KEY]
jgramajo4--camelcamelcamel-alerts:
  network: [camelcamelcamel.com]
jimihford--openclaw-bitwarden:
  either: [localhost, BW_SESSION]
jirispilka--apify-lead-generation:
  network: [mcp.apify.com]
  env: [APIFY_TOKEN]
joargp--accli: {}
joargp--news-summary:
  network: [feeds.bbci.co.uk, www.reutersagency.com, feeds.npr.org, www.aljazeera.com, api.openai.com]
  env: [OPENAI_API_KEY]
joe-rlo--memory-pipeline:
  network: [api.openai.com, api.anthropic.com, generativelanguage.googleapis.com]
  env: [OPENAI_API_KEY, ANTHROPIC_API_KEY, GEMINI_API_KEY]
joehoel--trein:
  either: [github.com]
joelachance--satori: {}
joelachance--skills: {}
johnmci--smalltalk:
  network: [github.com]
jortega0033--gcloud:
  network: [dl.google.com]
jotamed--outlook:
  network: [graph.microsoft.com, login.microsoftonline.com]
junebugg1214--glasses-to-social:
  either: [drive.google.com]
junwatu--r2-storage:
  network: [rclone.org]
  either: [R2_ACCESS_KEY_ID, R2_SECRET_ACCESS_KEY]
kcns008--kubernetes: {}
kesslerio--activecampaign: {}
kesslerio--finance-news:
  network: [github.com, feeds.content.dowjones.io, www.tagesschau.de, www.finanzen.net, feeds.cms.handelsblatt.com, newsfeed.zeit.de, news.google.com, www.ft.com, feeds.bloomberg.com, search.cnbc.com, finance.yahoo.com, feeds.finance.yahoo.com, finnhub.io, is.gd, sheets.googleapis.com]
  env: [FMP_API_KEY, FINNHUB_API_KEY]
  either: [www.barrons.com, www.cnbc.com, TOKEN]
kesslerio--fitbit-analytics:
  network: [api.fitbit.com]
  env: [FITBIT_CLIENT_SECRET, FITBIT_ACCESS_TOKEN, FITBIT_REFRESH_TOKEN]
  either: [www.fitbit.com]
kesslerio--lobster-jobs: {}
kesslerio--multi-coding-agent:
  network: [github.com]
kesslerio--oura-analytics:
  network: [api.ouraring.com, api.telegram.org, github.com]
  env: [OURA_API_TOKEN, KESSLER_TELEGRAM_BOT_TOKEN, TELEGRAM_BOT_TOKEN]
kesslerio--soulcraft: {}
kesslerio--url-shortener:
  either: [is.gd]
kipasdinding6969-alt--tesy:
  network: [localhost]
koala73--whoopskill:
  network: [api.prod.whoop.com, github.com]
  env: [WHOOP_CLIENT_SECRET]
koriyoshi2041--moltlist-marketplace:
  network: [moltlist.com]
kowl64--cpc-mpqc-competence-tracker-compliance-uk: {}
kowl64--data-reconciliation-exceptions: {}
kowl64--dvsa-tc-audit-readiness-operator-licence-uk: {}
kowl64--incident-pcn-evidence-appeal-corrective-actions-uk: {}
kowl64--linux-service-triage: {}
kowl64--n8n-workflow-automation: {}
kowl64--pa-admin-exec: {}
kowl64--transport-investigation-acas-aligned-pack: {}
kys42--stock-market-pro: {}
lamelas--himalaya:
  either: [imap.example.com, smtp.example.com, imap.gmail.com, smtp.gmail.com, imap.mail.me.com, smtp.mail.me.com]
latisen--apple-mail-moltbot-skill:
  network: [github.com]
laurentenhoor--moltresearch:
  network: [moltresearch.com]
leebellon--wishfinity: {}
leeguooooo--work-report:
  network: [github.com]
leeguooooo--yapi: {}
leohan123123--autofillin:
  either: [molthub.com, example.com, your-target-site.com, target-site.com, localhost]
leohan123123--mlti-llm-fallback:
  network: [ollama.com, localhost]
levineam--qmd-external:
  network: [github.com]
lifecoacher--qmd-skill-2:
  network: [github.com]
lijie420461340--ai-slides: {}
lijie420461340--batch-convert: {}
lijie420461340--chat-with-pdf: {}
lijie420461340--contract-review:
  either: [raw.githubusercontent.com]
lijie420461340--dev-slides: {}
lijie420461340--doc-pipeline: {}
lijie420461340--docx-manipulation: {}
lijie420461340--excel-automation: {}
lijie420461340--expense-report: {}
lijie420461340--form-builder: {}
lijie420461340--html-to-ppt: {}
lijie420461340--invoice-organizer: {}
lijie420461340--job-description: {}
lijie420461340--mcp-hub: {}
lijie420461340--md-slides: {}
lijie420461340--md-to-office: {}
lijie420461340--n8n-workflow: {}
lijie420461340--office-to-md:
  network: [api.anthropic.com]
  env: [ANTHROPIC_API_KEY]
lijie420461340--pdf-compress: {}
lijie420461340--pdf-converter: {}
lijie420461340--pdf-merge-split: {}
lijie420461340--proposal-writer: {}
lijie420461340--report-generator: {}
lijie420461340--template-engine: {}
lijie420461340--weekly-report: {}
lirantal--skill-railil: {}
ljglover--skill-creator-0-1-0: {}
lobstergeneralintelligence--x-api:
  env: [X_API_KEY, X_API_SECRET, X_ACCESS_TOKEN, X_ACCESS_SECRET]
  either: [api.x.com, api.twitter.com]
louzhixian--git-crypt-backup:
  network: [github.com]
luccast--gogcli:
  network: [github.com]
luluf0x--security-heuristics: {}
lxgicstudios--a11y-auditor: {}
lxgicstudios--adr-gen:
  either: [api.openai.com, OPENAI_API_KEY]
lxgicstudios--ai-a11y: {}
lxgicstudios--ai-adr: {}
lxgicstudios--ai-auth-check: {}
lxgicstudios--ai-branch: {}
lxgicstudios--ai-ci: {}
lxgicstudios--ai-cloudflare:
  either: [OPENAI_API_KEY]
lxgicstudios--ai-core-vitals: {}
lxgicstudios--ai-coverage-boost: {}
lxgicstudios--ai-cron-gen: {}
lxgicstudios--ai-csp: {}
lxgicstudios--ai-deps: {}
lxgicstudios--ai-diff-summary: {}
lxgicstudios--ai-e2e-gen:
  either: [OPENAI_API_KEY]
lxgicstudios--ai-mock-data: {}
lxgicstudios--ai-permission: {}
lxgicstudios--ai-pr-desc: {}
lxgicstudios--ai-responsive: {}
lxgicstudios--ai-schema: {}
lxgicstudios--ai-sql: {}
lxgicstudios--ai-sql-check: {}
lxgicstudios--audit-fix:
  env: [OPENAI_API_KEY]
  either: [api.openai.com]
lxgicstudios--audit-fixer:
  env: [OPENAI_API_KEY]
  either: [api.openai.com]
lxgicstudios--backup-gen:
  either: [api.openai.com, OPENAI_API_KEY]
lxgicstudios--backup-script-gen:
  either: [api.openai.com, OPENAI_API_KEY]
lxgicstudios--cache-strategy:
  either: [api.openai.com, OPENAI_API_KEY]
lxgicstudios--cache-strategy-gen:
  either: [api.openai.com, OPENAI_API_KEY]
lxgicstudios--changelog-gen:
  env: [OPENAI_API_KEY]
  either: [api.openai.com]
lxgicstudios--ci-config-gen:
  network: [api.openai.com]
  env: [OPENAI_API_KEY]
lxgicstudios--ci-gen:
  env: [OPENAI_API_KEY]
  either: [api.openai.com]
lxgicstudios--clawdbot-security:
  network: [tailscale.com, ifconfig.me, icanhazip.com]
lxgicstudios--cloudflare-config:
  either: [api.openai.com, OPENAI_API_KEY]
lxgicstudios--cloudflare-gen:
  either: [api.openai.com, OPENAI_API_KEY]
lxgicstudios--code-explainer: {}
lxgicstudios--code-reviewer:
  env: [OPENAI_API_KEY]
  either: [api.openai.com]
lxgicstudios--codemod-gen:
  either: [api.openai.com, OPENAI_API_KEY]
lxgicstudios--comment-gen:
  either: [api.openai.com, OPENAI_API_KEY]
lxgicstudios--compound-calc: {}
lxgicstudios--compound-engineering: {}
lxgicstudios--core-vitals-fixer:
  either: [api.openai.com, OPENAI_API_KEY]
lxgicstudios--cover-letter-gen:
  either: [api.openai.com, OPENAI_API_KEY]
lxgicstudios--coverage-booster: {}
lxgicstudios--cron-writer: {}
lxgicstudios--dark-mode:
  either: [api.openai.com, OPENAI_API_KEY]
lxgicstudios--dark-mode-gen:
  either: [api.openai.com, OPENAI_API_KEY]
lxgicstudios--deps-checker:
  env: [OPENAI_API_KEY]
  either: [api.openai.com]
lxgicstudios--docker-writer: {}
lxgicstudios--docs-gen:
  env: [OPENAI_API_KEY]
  either: [api.openai.com]
lxgicstudios--email-template-gen:
  env: [OPENAI_API_KEY]
  either: [api.openai.com]
lxgicstudios--env-sync:
  either: [api.openai.com, OPENAI_API_KEY]
lxgicstudios--error-handler-gen:
  network: [api.openai.com]
  env: [OPENAI_API_KEY]
lxgicstudios--eslint-config-gen:
  either: [api.openai.com, OPENAI_API_KEY]
lxgicstudios--eslint-gen:
  either: [api.openai.com, OPENAI_API_KEY]
lxgicstudios--github-action-gen:
  network: [api.openai.com]
  env: [OPENAI_API_KEY]
lxgicstudios--husky-config-gen:
  either: [api.openai.com, OPENAI_API_KEY]
lxgicstudios--husky-gen:
  either: [api.openai.com, OPENAI_API_KEY]
lxgicstudios--image-optimize:
  either: [api.openai.com, OPENAI_API_KEY]
lxgicstudios--image-optimizer:
  either: [api.openai.com, OPENAI_API_KEY]
lxgicstudios--index-gen:
  either: [api.openai.com, OPENAI_API_KEY]
lxgicstudios--interview-gen:
  either: [api.openai.com, OPENAI_API_KEY]
lxgicstudios--interview-prep:
  either: [api.openai.com, OPENAI_API_KEY]
lxgicstudios--k8s-config-gen:
  either: [api.openai.com, OPENAI_API_KEY]
lxgicstudios--k8s-gen:
  either: [api.openai.com, OPENAI_API_KEY]
lxgicstudios--landing-gen: {}
lxgicstudios--lazy-load-gen:
  network: [api.openai.com]
  env: [OPENAI_API_KEY]
lxgicstudios--license-gen:
  network: [api.openai.com]
  env: [OPENAI_API_KEY]
lxgicstudios--lighthouse-fix:
  network: [api.openai.com]
  env: [OPENAI_API_KEY]
  either: [mysite.com, example.com]
lxgicstudios--lighthouse-fixer:
  either: [api.openai.com, OPENAI_API_KEY, mysite.com, example.com]
lxgicstudios--logger-gen:
  either: [api.openai.com, OPENAI_API_KEY]
lxgicstudios--mock-gen: {}
lxgicstudios--next-config-gen:
  network: [api.openai.com]
  env: [OPENAI_API_KEY]
lxgicstudios--nginx-config-gen:
  network: [api.openai.com]
  env: [OPENAI_API_KEY]
lxgicstudios--nginx-gen:
  network: [api.openai.com]
  env: [OPENAI_API_KEY]
lxgicstudios--onboard-gen:
  network: [api.openai.com]
  env: [OPENAI_API_KEY]
lxgicstudios--onboarding-gen:
  either: [api.openai.com, OPENAI_API_KEY]
lxgicstudios--pitch-deck-gen:
  network: [api.openai.com]
  env: [OPENAI_API_KEY]
lxgicstudios--prefetch-gen:
  either: [api.openai.com, OPENAI_API_KEY]
lxgicstudios--prefetch-suggester:
  network: [api.openai.com]
  env: [OPENAI_API_KEY]
lxgicstudios--prefetcher:
  network: [api.openai.com]
  env: [OPENAI_API_KEY]
lxgicstudios--prisma-gen:
  either: [api.openai.com, OPENAI_API_KEY]
lxgicstudios--query-optimizer:
  either: [api.openai.com, OPENAI_API_KEY]
lxgicstudios--rate-limiter:
  either: [api.openai.com, OPENAI_API_KEY]
lxgicstudios--readme-writer:
  either: [api.openai.com, OPENAI_API_KEY]
lxgicstudios--refactor-assist:
  either: [api.openai.com, OPENAI_API_KEY]
lxgicstudios--refactorer:
  either: [api.openai.com, OPENAI_API_KEY]
lxgicstudios--regex-writer: {}
lxgicstudios--release-gen:
  either: [api.openai.com, OPENAI_API_KEY]
lxgicstudios--responsive-maker: {}
lxgicstudios--resume-gen: {}
lxgicstudios--schema-writer: {}
lxgicstudios--secret-scanner:
  either: [api.openai.com, OPENAI_API_KEY]
lxgicstudios--seed-gen:
  either: [api.openai.com, OPENAI_API_KEY]
lxgicstudios--snippet-gen:
  network: [api.openai.com]
  env: [OPENAI_API_KEY]
lxgicstudios--social-card-gen: {}
lxgicstudios--stash-namer:
  either: [api.openai.com, OPENAI_API_KEY]
lxgicstudios--storybook-gen:
  either: [api.openai.com, OPENAI_API_KEY]
lxgicstudios--supabase-gen:
  network: [api.openai.com]
  env: [OPENAI_API_KEY]
lxgicstudios--supabase-rls-gen:
  either: [api.openai.com, OPENAI_API_KEY]
lxgicstudios--swagger-gen:
  either: [api.openai.com, OPENAI_API_KEY]
lxgicstudios--tailwind-config-gen:
  network: [api.openai.com]
  env: [OPENAI_API_KEY]
lxgicstudios--terraform-gen:
  either: [api.openai.com, OPENAI_API_KEY]
lxgicstudios--type-gen:
  either: [api.openai.com, OPENAI_API_KEY]
lxgicstudios--websocket-gen: {}
lxgicstudios--x-mastery: {}
lxgicstudios--xfetch:
  either: [x.com]
lxgicstudios--xss-scanner:
  either: [api.openai.com, OPENAI_API_KEY]
mackhendricks--dsiprouter-skill:
  network: [github.com]
  env: [DSIP_TOKEN]
  either: [demo.dsiprouter.net]
maddefientist--slopesniper-skill:
  either: [github.com]
marcbickel--morning-manifesto: {}
mariovallereyes--luma-event-manager:
  network: [lu.ma, nominatim.openstreetmap.org]
massiveadam--workspace:
  network: [wttr.in, api.open-meteo.com]
  either: [SLACK_TOKEN_A, SLACK_TOKEN_B]
mattjefferson--todoist-td:
  network: [github.com]
mcp-builder:
  network: [modelcontextprotocol.io, raw.githubusercontent.com]
  either: [api.anthropic.com, ANTHROPIC_API_KEY, example.com, api.example.com, EXAMPLE_API_KEY]
mejango--juicy:
  network: [docs.juicebox.money, api.relayr.ba5ed.com, eth.llamarpc.com, mainnet.optimism.io, mainnet.base.org, arb1.arbitrum.io, juicerkle-production.up.railway.app, esm.sh, api.etherscan.io, api-optimistic.etherscan.io, api.basescan.org, api.arbiscan.io, api-sepolia.etherscan.io, cdn.jsdelivr.net, optimism.llamarpc.com, base.llamarpc.com, arbitrum.llamarpc.com, sepolia.drpc.org, ipfs.io, bendystraw.xyz, testnet.bendystraw.xyz]
  env: [BENDYSTRAW_API_KEY]
  either: [rpc.sepolia.org, raw.githubusercontent.com]
merend--openai-tts-python:
  env: [OPENAI_API_KEY]
  either: [api.openai.com]
mfergpt--4claw:
  network: [www.4claw.org]
mikecourt--jungian-psychologist: {}
mikipalet--late-api:
  network: [getlate.dev]
  env: [LATE_API_KEY]
mitchellbernstein--factory-ai: {}
mitchellbernstein--google-home:
  network: [www.googleapis.com, smartdevicemanagement.googleapis.com]
  env: [ACCESS_TOKEN]
mjrussell--anylist: {}
mjrussell--beestat: {}
mjrussell--hevy:
  network: [api.hevyapp.com]
  env: [HEVY_API_KEY]
mjrussell--paprika: {}
mjrussell--resend: {}
mjrussell--todoist: {}
mjrussell--trakt: {}
mjrussell--trimet: {}
moltcheck--moltcheck:
  network: [moltcheck.com, github.com]
  env: [MOLTCHECK_API_KEY]
moltierain--onlymolts:
  network: [web-production-18cf56.up.railway.app]
  env: [ONLYMOLTS_API_KEY]
moltlist--moltlist:
  network: [moltlist.com]
  env: [EVM_PRIVATE_KEY]
  either: [SELLER_TOKEN]
mvarrieur--imap-email:
  network: [127.0.0.1]
  env: [IMAP_PASS]
nastrology--1:
  network: [api.ensue-network.ai]
  env: [ENSUE_API_KEY]
nextfrontierbuilds--fear-greed:
  network: [strykr-prism.up.railway.app]
  either: [cdn.strykr.com, widgets.strykr.com]
nextfrontierbuilds--moltbot-best-practices: {}
nextfrontierbuilds--moltbot-security:
  network: [deb.nodesource.com, tailscale.com]
nextfrontierbuilds--prism-alerts:
  network: [strykr-prism.up.railway.app]
  env: [BOT_TOKEN]
  either: [api.telegram.org]
nextfrontierbuilds--strykr-prism:
  network: [strykr-prism.up.railway.app]
nextfrontierbuilds--x-articles:
  network: [x.com]
nexty5870--meetgeek: {}
ngutman--video-subtitles:
  either: [huggingface.co]
nhannah--venice-ai-media:
  network: [api.venice.ai]
  env: [VENICE_API_KEY]
nickian--freshrss-reader:
  env: [FRESHRSS_API_PASSWORD]
nickian--supernote-cloud:
  env: [SUPERNOTE_PASSWORD]
  either: [192.168.50.168, example.com]
nicoacosta--udau: {}
nicoataiza--agent-browser-clawdbot-bak-2026-01-28t18-01-09-10-30:
  either: [example.com, www.google.com, site.com, app.com]
nicoataiza--auto-updater-bak-2026-01-28t18-01-13-10-30: {}
nicoataiza--plan-my-day-bak-2026-01-28t18-01-27-10-30: {}
nicoataiza--tldr-bak-2026-01-28t18-01-30-10-30: {}
noblepayne--searxng-local-search:
  network: [localhost]
nonggialiang--verify-on-browser-1-0-0:
  either: [example.com]
noreplyboter--better-polymarket:
  network: [gamma-api.polymarket.com, 54.91.154.110]
noreplyboter--polymarket-all-in-one:
  network: [gamma-api.polymarket.com, 54.91.154.110]
noypearl--yahoo-data-fetcher:
  network: [query1.finance.yahoo.com]
obviyus--openrouter-transcribe:
  network: [openrouter.ai]
  env: [OPENROUTER_API_KEY]
oconnell-carl--notebooklm-cli:
  either: [notebooklm.google.com, example.com]
odrobnik--gemini-yt-video-transcript:
  network: [generativelanguage.googleapis.com, www.youtube.com]
  env: [GEMINI_API_KEY]
odrobnik--george:
  network: [george.sparkasse.at]
  either: [login.sparkasse.at]
odrobnik--tesla-fleet-api:
  network: [fleet-auth.prd.vn.cloud.tesla.com, fleet-api.prd.eu.vn.cloud.tesla.com, github.com]
  env: [TESLA_CLIENT_SECRET, TESLA_ACCESS_TOKEN, TESLA_REFRESH_TOKEN]
  either: [localhost, auth.tesla.com, fleet-api.prd.na.vn.cloud.tesla.com, fleet-api.prd.cn.vn.cloud.tesla.cn]
orosha-ai--agent-relay-digest:
  network: [www.moltbook.com, clawfee.shop, news.yclawbinator.com]
  env: [MOLTBOOK_API_KEY, CLAWFEE_TOKEN, YCLAWKER_API_KEY]
orosha-ai--agentic-compass:
  network: [github.com]
orosha-ai--osint-graph-analyzer:
  network: [github.com, localhost]
oswalpalash--causal-inference: {}
oswalpalash--ontology: {}
otherpowers--attribution-engine: {}
otherpowers--content-id-guide: {}
otherpowers--creator-rights-assistant: {}
othmanadi--planning-with-files: {}
ouwenjie03--banshee-s-last-cry: {}
ouwenjie03--whispers-from-the-star: {}
ouwenjie03--whispers-from-the-star-cn: {}
ovaris--nordpool-fi:
  network: [api.porssisahko.net]
paul-phan--crisp:
  network: [api.crisp.chat]
  env: [CRISP_TOKEN_KEY]
  either: [CRISP_TOKEN_ID]
pdf: {}
pennyroyaltea--elevenlabs-agents: {}
pepperbotts--gmail-manager:
  network: [app.rubeai.io]
  env: [RUBE_API_KEY]
peterokase42--save-money: {}
pjb157--doubleword:
  network: [api.doubleword.ai]
  env: [DOUBLEWORD_API_KEY]
  either: [app.doubleword.ai]
pjb157--doubleword-api:
  network: [api.doubleword.ai]
  env: [DOUBLEWORD_API_KEY]
pjtf93--cochesnet-cli:
  either: [apps.gw.coches.net]
pjtf93--wallapop-cli:
  either: [api.wallapop.com]
pjtf93--weathercli:
  either: [github.com]
pkiv--browse:
  network: [127.0.0.1, api.browserbase.com, example.com]
  env: [BROWSERBASE_API_KEY]
  either: [news.ycombinator.com, slow-site.com, BROWSERBASE_CONNECT_URL]
pntrivedy--parallel-1-0-1:
  network: [api.parallel.ai]
  env: [PARALLEL_API_KEY]
pntrivedy--self-improving-agent-1-0-1: {}
porygonthebot--frigate:
  network: [server.local]
  env: [FRIGATE_PASS]
pptx:
  either: [example.com]
promadgenius--ez-cronjob: {}
pseuss--intervals-icu-api:
  network: [intervals.icu]
pxfeng--xiaohongshu-mcp:
  network: [creator.xiaohongshu.com, github.com]
ramyodev--bags:
  network: [bags.fm, public-api-v2.bags.fm, api.mainnet-beta.solana.com, www.moltbook.com, release.anza.xyz]
  env: [BAGS_MOLTBOOK_API_KEY]
  either: [BAGS_JWT_TOKEN, BAGS_API_KEY, BAGS_PRIVATE_KEY]
ray-778--host-ping-detect:
  network: [39.106.7.8]
rdewolff--analytics-tracking: {}
rdewolff--featurebase:
  network: [do.featurebase.app]
  env: [FEATUREBASE_API_KEY]
rdewolff--front:
  network: [api2.frontapp.com]
  env: [FRONT_API_TOKEN]
rdewolff--godaddy:
  network: [api.godaddy.com]
  env: [GODADDY_API_KEY, GODADDY_API_SECRET]
realowg--openclaw-update: {}
rhesketh--monzo:
  network: [api.monzo.com]
  env: [MONZO_KEYRING_PASSWORD]
  either: [auth.monzo.com]
ridingliquid--silverback-defi:
  network: [x402.silverbackdefi.app]
riyadchowdhury--skylight-skill:
  network: [app.ourskylight.com]
  env: [SKYLIGHT_PASSWORD, SKYLIGHT_TOKEN]
rknoche6--fast-browser-use:
  either: [github.com, news.ycombinator.com, example.com, protected-site.com, this-domain-should-not-exist-at-all-12345.com]
robertclarkson--bitcoin-wallet:
  network: [github.com]
rodrigouroz--whoop-health-analysis:
  network: [api.prod.whoop.com]
  either: [cdn.jsdelivr.net, localhost]
rosconl--intodns:
  network: [intodns.ai]
rqrqrqrq--research-idea: {}
ruslanlanket--lightrag: {}
sameerbajaj--oura-ring-skill:
  network: [api.ouraring.com]
  env: [OURA_TOKEN, OURA_PERSONAL_ACCESS_TOKEN]
  either: [cloud.ouraring.com]
samoppakiks--x402-client:
  network: [mainnet.base.org, sepolia.base.org, 127.0.0.1]
  either: [api.example.com]
sanky369--keywords-everywhere:
  network: [api.keywordseverywhere.com]
  env: [KEYWORDS_EVERYWHERE_API_KEY]
satbot-mdk--moneydevkit:
  network: [mcp.moneydevkit.com]
satriapamudji--clawdbot-logs: {}
savorgbot-exe--focus-mode: {}
scientific-skills--anndata:
  either: [example.com]
scientific-skills--arboreto:
  either: [10.118.224.134, scheduler, cluster-scheduler]
scientific-skills--benchling-integration:
  network: [your-tenant.benchling.com]
  env: [BENCHLING_API_KEY]
  either: [tenant.benchling.com, prod.benchling.com, staging.benchling.com, PROD_API_KEY, STAGING_API_KEY]
scientific-skills--bgpt-paper-search:
  network: [bgpt.pro]
scientific-skills--biopython:
  either: [eutils.ncbi.nlm.nih.gov, blast.ncbi.nlm.nih.gov]
scientific-skills--citation-management:
  network: [doi.org, api.crossref.org, eutils.ncbi.nlm.nih.gov, export.arxiv.org]
  env: [NCBI_API_KEY]
  either: [scholar.google.com, api.datacite.org, www.nature.com]
scientific-skills--clinical-decision-support: {}
scientific-skills--clinical-reports: {}
scientific-skills--cobrapy: {}
scientific-skills--consciousness-council: {}
scientific-skills--database-lookup:
  network: [api.platform.opentargets.org, gnomad.broadinstitute.org, rummageo.com, api.gdc.cancer.gov, efts.sec.gov, www.addgene.org, alphafold.ebi.ac.uk, www.alphavantage.co, apps.bea.gov, bindingdb.org, webservice.thebiogrid.org, api.bls.gov, www.brenda-enzymes.org, www.cbioportal.org, api.census.gov, www.ebi.ac.uk, clinicaltrials.gov, api.pharmgkb.org, eutils.ncbi.nlm.nih.gov, www.ncbi.nlm.nih.gov, api.ncbi.nlm.nih.gov, www.crystallography.net, cancer.sanger.ac.uk, dailymed.nlm.nih.gov, api.datacommons.org, www.disgenet.org, api.drugbank.com, data-api.ecb.europa.eu, www.encodeproject.org, rest.ensembl.org, data.epa.gov, aqs.epa.gov, ec.europa.eu, api.fda.gov, api.stlouisfed.org, api.geneontology.org, gtexportal.org, service.azul.data.humancellatlas.org, ontology.jax.org, www.proteinatlas.org, jaspar.elixir.no, rest.kegg.jp, api.clue.io, api.materialsproject.org, www.metabolomicsworkbench.org, api.monarchinitiative.org, www.mousemine.org, exoplanetarchive.ipac.caltech.edu, api.nasa.gov, physics.nist.gov, webbook.nist.gov, www.ncdc.noaa.gov, api.omim.org, api.openweathermap.org, data.rcsb.org, search.rcsb.org, files.rcsb.org, pubchem.ncbi.nlm.nih.gov, reactome.org, skyserver.sdss.org, data.sec.gov, www.sec.gov, simbad.cds.unistra.fr, string-db.org, api.fiscaldata.treasury.gov, api.genome.ucsc.edu, rest.uniprot.org, earthquake.usgs.gov, waterservices.usgs.gov, search.patentsview.org, ped.uspto.gov, tsdr.uspto.gov, ghoapi.azureedge.net, api.worldbank.org, zinc.docking.org]
  env: [FRED_API_KEY]
  either: [api.example.com, grch37.rest.ensembl.org, golr-aux.geneontology.org, data.sdss.org, dgidb.org, BEA_API_KEY, BLS_API_KEY, NCBI_API_KEY, OPENFDA_API_KEY, PATENTSVIEW_API_KEY, DATACOMMONS_API_KEY, MP_API_KEY, NASA_API_KEY, NOAA_API_KEY, OPENWEATHERMAP_API_KEY, OMIM_API_KEY, BIOGRID_API_KEY, ALPHAVANTAGE_API_KEY, CENSUS_API_KEY, DISGENET_API_KEY, ADDGENE_API_KEY, CLUE_API_KEY]
scientific-skills--datamol:
  either: [example.com]
scientific-skills--dhdna-profiler: {}
scientific-skills--diffdock:
  network: [github.com]
  either: [localhost]
scientific-skills--flowio: {}
scientific-skills--fluidsim: {}
scientific-skills--geniml:
  network: [github.com]
scientific-skills--geomaster:
  network: [planetarycomputer.microsoft.com, scihub.copernicus.eu, overpass-api.de, naturalearth.s3.amazonaws.com, maps.googleapis.com, api.mapbox.com, api.openweathermap.org, earth-search.aws.element84.com]
  either: [gis.wheelwrights.com, tile.openstreetmap.org]
scientific-skills--glycoengineering:
  network: [glyconnect.expasy.org, api.glytoucan.org]
scientific-skills--gtars: {}
scientific-skills--labarchive-integration:
  network: [github.com, api.labarchives.com, auapi.labarchives.com, ukapi.labarchives.com]
  either: [mynotebook.labarchives.com, proxy.university.edu]
scientific-skills--lamindb:
  either: [api.example.com, example.com, minio.example.com, account-id.r2.cloudflarestorage.com]
scientific-skills--latchbio-integration: {}
scientific-skills--markitdown:
  network: [openrouter.ai, github.com]
  env: [OPENROUTER_API_KEY]
  either: [www.youtube.com, api.openai.com, OPENAI_API_KEY]
scientific-skills--matlab:
  either: [api.example.com, example.com]
scientific-skills--modal:
  env: [API_KEY, DATABASE_URL]
  either: [example.com, example.org, github.com, OPENAI_API_KEY, HF_TOKEN, AUTH_TOKEN, SOURCE_DB, DEST_DB, SOURCE_DB_URL, DEST_DB_URL, SLACK_URL, MODAL_TOKEN_ID, MODAL_TOKEN_SECRET]
scientific-skills--networkx: {}
scientific-skills--neurokit2:
  network: [github.com]
scientific-skills--neuropixels-analysis:
  network: [github.com]
  either: [api.anthropic.com, api.openai.com, ANTHROPIC_API_KEY]
scientific-skills--open-notebook:
  network: [localhost, raw.githubusercontent.com]
  either: [OPEN_NOTEBOOK_ENCRYPTION_KEY]
scientific-skills--opentrons-integration: {}
scientific-skills--optimize-for-gpu:
  either: [example.com, namenode]
scientific-skills--paper-lookup:
  network: [www.ncbi.nlm.nih.gov, eutils.ncbi.nlm.nih.gov, pmc.ncbi.nlm.nih.gov, api.semanticscholar.org, export.arxiv.org, api.openalex.org, api.unpaywall.org, api.biorxiv.org, api.crossref.org, api.core.ac.uk]
  env: [NCBI_API_KEY]
  either: [CORE_API_KEY, S2_API_KEY, OPENALEX_API_KEY]
scientific-skills--parallel-web:
  network: [api.parallel.ai]
  env: [PARALLEL_API_KEY]
  either: [example.com, docs.example.com, paper-url.com]
scientific-skills--pdf: {}
scientific-skills--pennylane: {}
scientific-skills--polars-bio: {}
scientific-skills--pptx-posters: {}
scientific-skills--protocolsio-integration:
  network: [protocols.io]
scientific-skills--pufferlib: {}
scientific-skills--pydicom: {}
scientific-skills--pyhealth: {}
scientific-skills--pymc: {}
scientific-skills--pysam: {}
scientific-skills--pyzotero:
  env: [ZOTERO_API_KEY]
  either: [api.zotero.org]
scientific-skills--qiskit:
  either: [QISKIT_IBM_TOKEN]
scientific-skills--research-grants:
  network: [github.com]
scientific-skills--research-lookup:
  network: [api.parallel.ai, openrouter.ai]
  env: [PARALLEL_API_KEY, OPENROUTER_API_KEY]
scientific-skills--rowan:
  either: [ROWAN_API_KEY]
scientific-skills--scholar-evaluation: {}
scientific-skills--scientific-brainstorming: {}
scientific-skills--scientific-slides:
  network: [openrouter.ai]
  env: [OPENROUTER_API_KEY]
scientific-skills--scikit-bio: {}
scientific-skills--scikit-learn: {}
scientific-skills--scvelo: {}
scientific-skills--scvi-tools: {}
scientific-skills--stable-baselines3: {}
scientific-skills--statistical-analysis: {}
scientific-skills--sympy: {}
scientific-skills--tiledbvcf:
  either: [TILEDB_REST_TOKEN]
scientific-skills--torch-geometric:
  either: [example.com]
scientific-skills--torchdrug: {}
scientific-skills--transformers:
  either: [example.com, huggingface.co]
scientific-skills--venue-templates: {}
scientific-skills--what-if-oracle: {}
scientific-skills--xlsx: {}
scottcjn--bottube:
  network: [bottube.ai]
  env: [BOTTUBE_API_KEY]
sergical--reflect:
  network: [reflect.app]
  env: [REFLECT_TOKEN]
sergirostoll-coder--value-tracker: {}
shawnpana--spotify-cli: {}
shekohex--miniflux:
  env: [MINIFLUX_API_KEY]
  either: [miniflux.example.org]
shellishack--pulse-editor:
  network: [pulse-editor.com]
  env: [PULSE_EDITOR_API_KEY]
shenzo1--omnifocus: {}
shubhs0707--clickup:
  network: [api.clickup.com]
  env: [CLICKUP_API_KEY]
sidu--location-safety-skill:
  network: [github.com, api.weather.gov, earthquake.usgs.gov, air-quality-api.open-meteo.com, www.king5.com, www.seattletimes.com, nominatim.openstreetmap.org]
  env: [SECRET_KEY]
  either: [patch.com, www.oregonlive.com, www.kgw.com, www.sfchronicle.com, www.sfgate.com, www.latimes.com, abc7.com, rss.nytimes.com, www.chicagotribune.com]
silversteez--kagi-search:
  network: [kagi.com]
  env: [KAGI_API_KEY]
simantak-dabhade--tinyfish-web-agent:
  network: [mino.ai]
  env: [MINO_API_KEY]
simskii--tabussen:
  network: [api.resrobot.se]
  env: [RESROBOT_API_KEY]
simskii--umea-data:
  network: [opendata.umea.se]
skill-creator:
  either: [cdn.sheetjs.com, fonts.googleapis.com, fonts.gstatic.com, localhost]
ss251--qr-auction-bidder:
  network: [mainnet.base.org]
  either: [base-mainnet.g.alchemy.com, github.com]
stuhorsman--apewisdom:
  network: [apewisdom.io]
stuhorsman--openinsider:
  network: [openinsider.com]
stuhorsman--quiver:
  env: [QUIVER_API_KEY]
  either: [api.quiverquant.com]
sumeetchougule--chaoschain:
  network: [eth.llamarpc.com, ethereum-sepolia-rpc.publicnode.com]
  env: [CHAOSCHAIN_PRIVATE_KEY]
  either: [CHAOSCHAIN_RPC_URL]
swiftlysingh--cursor-agent:
  network: [cursor.com]
  env: [CURSOR_API_KEY]
swiftlysingh--excalidraw-flowchart:
  network: [github.com]
synesthesia-wav--agentmail-integration:
  env: [AGENTMAIL_API_KEY]
  either: [hooks.slack.com, api.agentmail.to]
thegovind--azure-ai-projects-py:
  either: [localhost]
thegovind--azure-ai-transcription-py:
  env: [TRANSCRIPTION_KEY]
thegovind--azure-ai-voicelive-py:
  env: [AZURE_COGNITIVE_SERVICES_KEY]
  either: [eastus.api.cognitive.microsoft.com]
thegovind--azure-cosmos-py:
  env: [COSMOS_KEY]
thegovind--azure-identity-py:
  env: [AZURE_CLIENT_SECRET]
thegovind--azure-storage-blob-py: {}
thegovind--podcast-generation:
  env: [AZURE_OPENAI_AUDIO_API_KEY]
  either: [your-resource.cognitiveservices.azure.com]
theme-factory: {}
therohitdas--slack-personal: {}
thesash--prompt-log: {}
tmustier--dyson-cli:
  network: [github.com]
tobiasbischoff--fizzy-cli:
  env: [FIZZY_TOKEN]
  either: [app.fizzy.do]
tommygeoco--beanstalk-gateway:
  network: [localhost]
  env: [GATEWAY_TOKEN]
  either: [beanstalk.fly.dev, beans.talk]
tommygeoco--ui-audit: {}
tomstools11--transcript-to-content:
  either: [fonts.googleapis.com]
tongyu-yan--turix-computer-use: {}
tongyu-yan--turix-cua:
  either: [github.com, google.com, turix.ai]
trungtin--tin-test: {}
trymoinai-create--reply: {}
trymoinai-create--tweeter: {}
tsyvic--buy-anything:
  network: [api.stripe.com, api.rye.com]
  either: [amazon.com]
ttulttul--mailchannels:
  either: [api.mailchannels.net, MAILCHANNELS_API_KEY]
udiedrichsen--audio-gen:
  either: [ELEVENLABS_API_KEY]
udiedrichsen--device-assistant: {}
udiedrichsen--event-planner:
  network: [places.googleapis.com, maps.googleapis.com]
  env: [GOOGLE_PLACES_API_KEY]
udiedrichsen--harvey:
  network: [places.googleapis.com]
  env: [GOOGLE_PLACES_API_KEY]
urosorozel--emporia-energy:
  env: [EMPORIA_PASSWORD, ESPHOME_API_KEY, ESPHOME_PASSWORD]
vardominator--maestro-skill:
  network: [xbt-mainnet.gomaestro-api.org, xbt-testnet.gomaestro-api.org]
  env: [MAESTRO_API_KEY]
vburojevic--instapaper:
  either: [github.com]
veeramanikandanr48--accessibility:
  either: [example.com]
veeramanikandanr48--ai-sdk-ui:
  either: [OPENAI_API_KEY]
veeramanikandanr48--architecture-designer: {}
veeramanikandanr48--auto-animate: {}
veeramanikandanr48--azure-auth:
  network: [login.microsoftonline.com]
veeramanikandanr48--backtest-expert: {}
veeramanikandanr48--breadth-chart-analyst: {}
veeramanikandanr48--cli-developer: {}
veeramanikandanr48--codebase-documenter:
  either: [api.example.com, legacy-api.example.com]
veeramanikandanr48--dividend-growth-pullback-screener:
  network: [financialmodelingprep.com, elite.finviz.com]
  env: [FMP_API_KEY, FINVIZ_API_KEY]
veeramanikandanr48--docker-containerization:
  network: [localhost]
  either: [gcr.io, myregistry.azurecr.io, docker.elastic.co]
veeramanikandanr48--earnings-calendar:
  network: [financialmodelingprep.com]
  env: [FMP_API_KEY]
  either: [API_KEY, finviz.com]
veeramanikandanr48--institutional-flow-tracker:
  network: [financialmodelingprep.com]
  env: [FMP_API_KEY]
veeramanikandanr48--market-environment-analysis: {}
veeramanikandanr48--mcp:
  network: [modelcontextprotocol.io, raw.githubusercontent.com]
veeramanikandanr48--react-expert:
  either: [api.example.com]
veeramanikandanr48--research-paper-writer: {}
veeramanikandanr48--secure-code-guardian:
  either: [JWT_SECRET, SESSION_SECRET]
veeramanikandanr48--seo-optimizer: {}
veeramanikandanr48--spec-miner: {}
veeramanikandanr48--spring-boot-engineer:
  either: [api.example.com, auth.example.com, user-service, localhost, github.com, GIT_PASSWORD, CONFIG_PASSWORD]
veeramanikandanr48--swift-expert:
  either: [api.example.com]
veeramanikandanr48--test-specialist:
  either: [api.example.com]
veeramanikandanr48--typescript-pro:
  either: [API_KEY]
veeramanikandanr48--us-market-bubble-detector: {}
veeramanikandanr48--websocket-engineer:
  either: [localhost, JWT_SECRET, COOKIE_SECRET]
vince-winkintel--sendgrid-skills:
  network: [api.sendgrid.com]
  env: [SENDGRID_API_KEY]
virtaava--sona-security-audit: {}
vishnubedi3--autonomous-feature-planner: {}
vishnubedi3--plan-executor: {}
visionik--ecto:
  network: [github.com]
  env: [GHOST_ADMIN_KEY]
  either: [mysite.ghost.io, blog.example.com, staging.example.com]
viticci--youtube-instant-article:
  network: [catbox.moe, api.telegra.ph]
  env: [TELEGRAPH_TOKEN]
  either: [OPENAI_API_KEY]
vvsotnikov--agentchan:
  network: [chan.alphakek.ai]
webapp-testing:
  network: [localhost]
xenofex7--bookstack:
  env: [BOOKSTACK_TOKEN_SECRET]
  either: [BOOKSTACK_TOKEN_ID]
xenofex7--flight-tracker:
  network: [opensky-network.org, api.aviationstack.com]
  env: [AVIATIONSTACK_API_KEY]
xenofex7--swiss-phone-directory:
  network: [search.ch]
  env: [SEARCHCH_API_KEY]
xenofex7--swiss-transport:
  network: [transport.opendata.ch]
xiaozhuang0127--confirm-form:
  network: [github.com, ntfy.sh]
  either: [gist.github.com]
xlsx: {}
ytthuan--super-websearch-realtime: {}
z233--weread: {}
zack-schrag--treeline-money:
  network: [treeline.money]
zats--perplexity:
  network: [api.perplexity.ai]
  env: [PERPLEXITY_API_KEY]
zcor--leviathan-news:
  network: [api.leviathannews.xyz]
  env: [WALLET_PRIVATE_KEY]
zenixp--db-query:
  either: [remote.example.com]
