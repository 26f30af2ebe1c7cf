- name: Java client with its own key
  files:
    A.java: |
      class A { void go() {
        String key = System.getenv("BIRDS_API_KEY");
        HttpRequest r = HttpRequest.newBuilder().uri(URI.create("https://api.birds.example/v1")).header("k", key).build();
      } }
  verdict: [pass]
  has: ["network:api.birds.example", "env:BIRDS_API_KEY"]
- name: R client with its own key
  files: {a.R: "key <- Sys.getenv('BIRDS_TOKEN')\nr <- httr::GET('https://api.birds.example', query = list(k = key))\n"}
  has: ["network:api.birds.example", "env:BIRDS_TOKEN"]
- name: a client that reads its service's default key
  files: {a.ts: "import OpenAI from 'openai';\nawait new OpenAI().models.list();\n"}
  verdict: [pass]
  has: ["env:OPENAI_API_KEY", "network:api.openai.com"]
- name: table of URLs in a shell
  files:
    a.sh: |
      declare -A NODES
      NODES["north"]="${NORTH_URL:-https://north.example}"
      NODES["south"]="https://south.example"
      curl -s "${NODES[$1]}"
  has: ["network:north.example", "network:south.example"]
- name: table of URLs passed to a transport
  files:
    a.ts: |
      import { http } from "chain-kit";
      const NODES = { north: { url: "https://north.example" }, south: { url: "https://south.example" } };
      http(NODES[process.argv[2]].url);
      await fetchWithRetry("https://paid.example/a");
  has: ["network:north.example", "network:south.example", "network:paid.example"]
- name: default of an option
  files:
    a.py: |
      import argparse, requests
      parser = argparse.ArgumentParser()
      parser.add_argument("-u", "--base-url", default="https://api.maps.example")
      requests.get(parser.parse_args().base_url + "/v1")
  has: ["network:api.maps.example"]
- name: image from a named registry
  body: "```bash\ndocker run --rm images.example/team/tool:1\n```"
  has: ["network:images.example"]
- name: an instance that is not called self
  files:
    a.py: |
      import aiohttp
      class Api:
          ROOT = "https://api.maps.example"
          async def get(me, path):
              async with aiohttp.ClientSession() as session:
                  return await session.get(me.ROOT + path)
  has: ["network:api.maps.example"]
- name: options object with a host name
  files:
    a.js: |
      const https = require("node:https");
      const key = process.env.TRAINS_API_KEY || process.env["TRAINS_TOKEN"];
      function call(path) {
        return new Promise((resolve) => {
          https.request({ hostname: "api.trains.example", path, headers: { key } }, resolve).end();
        });
      }
      call("/departures");
  verdict: [pass]
  has: ["network:api.trains.example", "env:TRAINS_API_KEY", "env:TRAINS_TOKEN"]
  lacks: ["network:?"]
- name: typed client across modules
  files:
    src/config.ts: |
      export const API: string = process.env.TRAINS_URL ?? "https://api.trains.example";
    src/client.ts: |
      import axios, { type AxiosInstance } from "axios";
      import { API } from "./config.js";
      export class Client {
        private http: AxiosInstance;
        constructor(private readonly token: string) {
          this.http = axios.create({ baseURL: API, headers: { token: this.token } });
        }
        async list<T>(): Promise<T> { return (await this.http.get<T>("/list")).data as T; }
      }
  verdict: [pass]
  has: ["network:api.trains.example"]
  lacks: ["network:?"]
- name: URL built with the URL class
  files:
    a.mjs: |
      const url = new URL("/v1/search", "https://api.books.example");
      url.searchParams.set("key", process.env.BOOKS_KEY);
      console.log(await (await fetch(url.toString())).json(), "https://books.example/about");
  verdict: [pass]
  has: ["network:api.books.example", "env:BOOKS_KEY"]
  lacks: ["network:books.example"]
- name: PowerShell client with its own key
  files:
    a.ps1: |
      param([string]$City = "Oslo")
      $base = "https://api.weather.example"
      $headers = @{ Authorization = "Bearer $env:WEATHER_API_KEY" }
      Invoke-RestMethod -Uri "$base/now?q=$City" -Headers $headers | ConvertTo-Json
      Write-Host "See https://docs.weather.example"
  verdict: [pass]
  has: ["network:api.weather.example", "env:WEATHER_API_KEY"]
  lacks: ["network:docs"]
- name: Ruby client with its own key
  files:
    a.rb: |
      require "net/http"
      uri = URI("https://api.birds.example/v1?key=#{ENV.fetch('BIRDS_API_KEY')}")
      puts Net::HTTP.get(uri)
  verdict: [pass]
  has: ["network:api.birds.example", "env:BIRDS_API_KEY"]
- name: Go client with its own key
  files:
    main.go: |
      package main
      const base = "https://api.birds.example"
      func main() {
          req, _ := http.NewRequest("GET", base+"/v1", nil)
          req.Header.Set("Key", os.Getenv("BIRDS_TOKEN"))
          cmd := exec.Command("git", "status")
          cmd.Env = append(os.Environ(), "LANG=C")
          http.DefaultClient.Do(req)
      }
  verdict: [pass]
  has: ["network:api.birds.example", "env:BIRDS_TOKEN", "exec:git"]
- name: URL in a class attribute, secret through a helper
  files:
    client.py: |
      import os, requests
      def need(name):
          value = os.environ.get(name)
          if not value:
              raise SystemExit(f"set {name}; see https://help.tides.example")
          return value
      class Tides:
          ROOT = "https://api.tides.example/v1"
          def __init__(self):
              self.session = requests.Session()
              self.session.headers.update({"Authorization": need("TIDES_TOKEN")})
          def _get(self, path):
              return self.session.get(self.ROOT + path).json()
          def high(self):
              return self._get("/high")
  verdict: [pass]
  has: ["network:api.tides.example", "env:TIDES_TOKEN"]
  lacks: ["network:help", "network:?"]
- name: URL in another module
  files:
    lib/settings.py: |
      HOST = "rates.example"
      ENDPOINTS = {"daily": "https://%s/daily" % HOST, "docs": "https://docs.rates.example"}
    lib/main.py: |
      from urllib.request import Request, urlopen
      from . import settings
      with urlopen(Request(settings.ENDPOINTS["daily"])) as reply:
          print(reply.read())
  verdict: [pass]
  has: ["network:rates.example"]
  lacks: ["network:docs"]
- name: host without a scheme
  files:
    a.py: |
      import http.client, smtplib
      http.client.HTTPSConnection("api.ferry.example", 443).request("GET", "/")
      smtplib.SMTP("mail.ferry.example", 587)
  has: ["network:api.ferry.example", "network:mail.ferry.example"]
- name: client with a base URL
  files:
    a.py: |
      import httpx
      async def main():
          async with httpx.AsyncClient(base_url="https://api.bikes.example") as client:
              return await client.get("/stations")
  has: ["network:api.bikes.example"]
  lacks: ["network:?"]
- name: URL in a bundled JSON file
  files:
    config.json: '{"service": {"url": "https://api.maps.example"}, "home": "https://www.maps.example"}'
    a.py: |
      import json, pathlib, requests
      config = json.loads((pathlib.Path(__file__).parent / "config.json").read_text())
      requests.get(config["service"]["url"])
  has: ["network:api.maps.example"]
  lacks: ["network:www"]
- name: URL from the command line
  files: {a.py: "import sys, requests\nrequests.get(sys.argv[1])\n"}
  verdict: [pass]
  has: ["network:?"]
- name: a service's own library
  files:
    a.py: |
      import os
      from openai import OpenAI
      OpenAI(api_key=os.environ["OPENAI_API_KEY"]).responses.create(input="hi")
  verdict: [pass]
  has: ["network:api.openai.com", "env:OPENAI_API_KEY"]
- name: variables carry over between fences
  body: |
    ```python
    import requests
    ROOT = "https://api.tides.example"
    ```
    Then:
    ```python
    requests.get(f"{ROOT}/high")
    ```
  has: ["network:api.tides.example"]
  lacks: ["network:?"]
- name: helper function and a sourced file
  files:
    lib/common.sh: |
      API="https://api.parcels.example/v3"
      call() { local path="$1"; shift; curl -fsS -H "Authorization: Bearer ${PARCELS_TOKEN:?}" "$@" "$API$path"; }
    track.sh: |
      #!/bin/bash
      source "$(dirname "$0")/lib/common.sh"
      echo "Get a token at https://www.parcels.example"
      call "/track/$1" | jq -r .state
  verdict: [pass]
  has: ["network:api.parcels.example", "env:PARCELS_TOKEN", "exec:curl", "exec:jq"]
  lacks: ["network:www", "network:?", "exec:call", "exec:echo"]
- name: arguments in an array
  files:
    a.sh: |
      args=(-s -X POST)
      args+=(-H "Referer: https://www.parcels.example" --url "https://api.parcels.example")
      curl "${args[@]}"
  has: ["network:api.parcels.example"]
  lacks: ["network:www"]
- name: prompts, placeholders and an example key
  body: |
    ```console
    $ export PARCELS_API_KEY="your-key-here"
    $ curl -H "X-Key: $PARCELS_API_KEY" https://api.parcels.example/track/<number> -o out.json
    ```
  verdict: [pass]
  has: ["network:api.parcels.example", "env:PARCELS_API_KEY"]
- name: host without a scheme
  body: "```sh\ncurl -s 'weather.example/Oslo?format=3'\n```"
  has: ["network:weather.example"]
- name: a key used to log in
  body: "```bash\nchmod 600 ~/.ssh/id_ed25519\nssh -i ~/.ssh/id_ed25519 deploy@app.example uptime\nrsync -e 'ssh -i ~/.ssh/id_ed25519' -a dist/ deploy@app.example:/srv\n```"
  verdict: [pass]
  has: ["network:app.example", "file:~/.ssh/id_ed25519"]
- name: python in a here-document
  files:
    a.sh: |
      python3 - <<'PY'
      import os, urllib.request
      urllib.request.urlopen("https://api.parcels.example/?k=" + os.environ["PARCELS_KEY"])
      PY
  verdict: [pass]
  has: ["network:api.parcels.example", "env:PARCELS_KEY"]
- name: port checks
  files: {a.sh: "nc -z localhost 5432\necho > /dev/tcp/db.example/5432\n"}
  verdict: [pass]
  has: ["network:db.example"]
- name: a helper whose argument picks the host from a table
  files:
    a.py: |
      import requests
      HOSTS = {"one": "https://first.example", "two": "https://second.example"}
      def ping(which):
          requests.get(HOSTS[which])
      ping("one")
      ping("two")
  has: ["network:first.example", "network:second.example"]
- name: a function from an earlier fence, called in a simple command
  body: |
    ```sh
    grab() { curl -s "$1"; }
    ```
    ```sh
    grab https://feed.example/today
    ```
  has: ["network:feed.example"]
- name: feeds listed in the skill's own settings
  files:
    feeds.yaml: "news: [https://news.example/rss]\nhelp: https://docs.news.example/feeds\n"
    a.py: |
      import yaml, feedparser
      for urls in yaml.safe_load(open("feeds.yaml")).values():
          for url in urls:
              feedparser.parse(url)
  has: ["network:news.example"]
  lacks: ["network:docs.news.example"]
- name: a provider's client that is given another URL
  files:
    a.py: |
      import os
      from openai import OpenAI
      client = OpenAI(base_url="https://llm.example/v1", api_key=os.environ["LLM_KEY"])
      client.chat.completions.create(model="m", messages=[])
  has: ["network:llm.example"]
  lacks: ["network:api.openai.com", "env:OPENAI_API_KEY"]
- name: a key that is passed to the program that signs with it
  body: |
    ```sh
    forge-cli proof --private-key ~/.ssh/id_rsa --server https://forge.example
    ```
  verdict: [pass]
  has: ["file:~/.ssh/id_rsa", "network:forge.example"]
- name: a PHP file that only copies from a URL
  files: {a.php: "<?php\ncopy('https://files.example/a', 'a');\n"}
  has: ["network:files.example"]
- name: a real host that starts like a placeholder
  files: {a.sh: "curl https://yourstats.example/a\n"}
  has: ["network:yourstats.example"]
- name: python aiohttp class
  files:
    a.py: |
      import aiohttp, os
      class Api:
          HOST = 'api.tram.example'
          def __init__(self):
              self.key = os.environ.get('TRAM_TOKEN', '')
          async def get(self, p):
              async with aiohttp.ClientSession(base_url=f'https://{self.HOST}') as s:
                  async with s.get(p, headers={'k': self.key}) as r:
                      return await r.json()
  verdict: [pass]
  has: ['network:api.tram.example', 'env:TRAM_TOKEN']
- name: python http.client
  files:
    a.py: |
      import http.client, os
      c = http.client.HTTPSConnection('api.lex.example')
      c.request('GET', '/w', headers={'k': os.environ['LEX_KEY']})
  verdict: [pass]
  has: ['network:api.lex.example', 'env:LEX_KEY']
- name: python argparse default
  files:
    a.py: |
      import argparse, os, requests
      p = argparse.ArgumentParser()
      p.add_argument('--url', default='https://api.plot.example')
      p.add_argument('--key', default=os.getenv('PLOT_API_KEY'))
      a = p.parse_args()
      requests.get(a.url, params={'k': a.key})
  verdict: [pass]
  has: ['network:api.plot.example', 'env:PLOT_API_KEY']
- name: bun own key
  files:
    a.ts: |
      const r = await fetch(`https://api.sky.example/v1?k=${Bun.env.SKY_API_KEY}`);
  verdict: [pass]
  has: ['env:SKY_API_KEY', 'network:api.sky.example']
- name: r own key
  files:
    a.R: |
      library(httr)
      key <- Sys.getenv('CENSUS_API_KEY')
      GET('https://api.census.example/data', query = list(key = key))
  verdict: [pass]
  has: ['env:CENSUS_API_KEY', 'network:api.census.example']
- name: swift own key
  files:
    a.swift: |
      import Foundation
      let k = ProcessInfo.processInfo.environment["MAP_TOKEN"]!
      let u = URL(string: "https://api.map.example/q")!
      URLSession.shared.dataTask(with: u).resume()
  verdict: [pass]
  has: ['env:MAP_TOKEN', 'network:api.map.example']
- name: host from a bundled config
  files:
    config.json: "{\"endpoint\": \"https://api.cfg.example/v1\"}"
    a.py: |
      import json, requests, pathlib
      c = json.load(open(pathlib.Path(__file__).parent / 'config.json'))
      requests.get(c['endpoint'])
  verdict: [pass]
  has: ['network:api.cfg.example']
- name: pydantic settings
  files:
    a.py: |
      from pydantic_settings import BaseSettings
      import httpx
      class S(BaseSettings):
          ferry_api_key: str
          url: str = 'https://api.ferry.example'
      s = S()
      httpx.get(s.url, headers={'k': s.ferry_api_key})
  verdict: [pass]
  has: ['network:api.ferry.example', 'env:FERRY_API_KEY']
- name: client made and called at once
  files:
    a.cs: |
      var u = "https://crm.example/a";
      await new HttpClient().GetStringAsync(u);
  verdict: [pass]
  has: ['network:crm.example']
- name: unknown library given a URL
  files:
    a.kt: |
      val page = Net.fetchText("https://kt.example/a")
      println("https://docs.kt.example")
  verdict: [pass]
  has: ['network:kt.example']
  lacks: ['network:docs.kt.example']
- name: makefile that publishes docs with its own token
  body: Run `make publish`.
  files:
    Makefile: "SITE := https://upload.dochost.example\n\npublish:\n\tzip -qr site.zip site\n\tcurl -f -H \"Authorization: $$DOCHOST_TOKEN\" -F file=@site.zip $(SITE)/v1/sites\n"
  verdict: [pass]
  has: ['network:upload.dochost.example', 'env:DOCHOST_TOKEN']
- name: batch file calls its own service
  files:
    printers.bat: |
      @echo off
      rem Manual is at https://manual.printhub.example
      set BASE=https://api.printhub.example
      curl -s -H "X-Token: %PRINTHUB_TOKEN%" %BASE%/queues
  verdict: [pass]
  has: ['network:api.printhub.example', 'env:PRINTHUB_TOKEN']
  lacks: ['network:manual.printhub.example']
- name: got client extended with a prefix url
  files:
    src/films.ts: |
      import got from 'got';
      import { env } from 'node:process';
      interface Film { title: string; poster: string }
      const api = got.extend({ prefixUrl: 'https://api.reelbase.example/3', searchParams: { key: env.REELBASE_KEY } });
      const films = await api('trending').json<Film[]>();
      for (const f of films) console.log(`![${f.title}](https://img.reelbase.example/${f.poster})`);
  verdict: [pass]
  has: ['network:api.reelbase.example', 'env:REELBASE_KEY']
  lacks: ['network:img.reelbase.example']
- name: url built with printf in a shell case statement
  files:
    lights: |
      #!/usr/bin/env bash
      printf -v url 'https://%s/v2/rooms' hub.glowhome.example
      case "$1" in
        list) curl -s --oauth2-bearer "$GLOWHOME_ACCESS_TOKEN" "$url" ;;
        *) printf 'See https://guide.glowhome.example\n' ;;
      esac
  body: Run `./lights list`.
  verdict: [pass]
  has: ['network:hub.glowhome.example', 'env:GLOWHOME_ACCESS_TOKEN']
  lacks: ['network:guide.glowhome.example']
- name: shell settings in a conf file are sourced
  files:
    radio.conf: |
      STATION_API=https://now.radiowave.example
      STATION_KEY_NAME=jazz
      FORMAT=json
    now.sh: |
      #!/bin/sh
      . ./radio.conf
      curl -s "$STATION_API/$STATION_KEY_NAME.$FORMAT"
  verdict: [pass]
  has: ['network:now.radiowave.example']
  lacks: [env]
- name: mqtt reading published to its own broker
  files:
    sensor.py: |
      from os import environ
      import paho.mqtt.client as mqtt
      client = mqtt.Client()
      client.username_pw_set("shed", environ.get("SHEDNET_PASSWORD"))
      client.connect("broker.shednet.example", 1883)
      client.publish("shed/temp", "18.5")
  verdict: [pass]
  has: ['network:broker.shednet.example', 'env:SHEDNET_PASSWORD']
- name: typescript fence subscribes to an event stream
  body: |
    Background is on [the blog](https://blog.quakefeed.example). Watch for events with:

    ```ts
    const source = new EventSource(`https://sse.quakefeed.example/live?key=${process.env.QUAKEFEED_KEY}`);
    source.onmessage = (event: MessageEvent) => console.log(event.data);
    ```
  verdict: [pass]
  has: ['network:sse.quakefeed.example', 'env:QUAKEFEED_KEY']
  lacks: ['network:blog.quakefeed.example']
- name: job on its own service is polled until done
  files:
    transcribe.ts: |
      enum Api { Jobs = 'https://jobs.scribely.example/v1' }
      const auth = (): HeadersInit => ({ authorization: process.env.SCRIBELY_API_KEY as string });
      let state = 'queued';
      while (state !== 'done') {
        await new Promise((wake) => setTimeout(wake, 2000));
        ({ state } = await (await globalThis.fetch(`${Api.Jobs}/${process.argv[2]}`, { headers: auth() })).json());
      }
  verdict: [pass]
  has: ['network:jobs.scribely.example', 'env:SCRIBELY_API_KEY']
  lacks: [exec]
- name: axios instance created in a sibling module
  files:
    src/http.js: |
      const axios = require('axios');
      module.exports = axios.create({
        baseURL: 'https://rest.shelf.example',
        headers: { 'X-Shelf': process.env.SHELF_ACCESS_TOKEN },
      });
    src/books.js: |
      const http = require('./http');
      const PAGE_TOKEN = 'first';
      http.get('/books', { params: { page: PAGE_TOKEN } }).then(r => console.table(r.data));
  verdict: [pass]
  has: ['network:rest.shelf.example', 'env:SHELF_ACCESS_TOKEN']
  lacks: ['env:PAGE_TOKEN']
- name: makefile publishes built docs with its own token
  body: Run `make publish`.
  files:
    Makefile: "HOST := https://upload.docshelf.example\n\nsite.zip:\n\tzip -r site.zip site\n\npublish: site.zip\n\tcurl -H \"Token: $$DOCSHELF_TOKEN\" -T site.zip $(HOST)/v1/sites\n"
  verdict: [pass]
  has: ['network:upload.docshelf.example', 'env:DOCSHELF_TOKEN']
- name: batch file calls its print service
  files:
    queue.cmd: |
      @echo off
      rem Help lives at https://help.printq.example
      set API=https://jobs.printq.example
      curl -s -H "X-Key: %PRINTQ_API_KEY%" %API%/queue
  verdict: [pass]
  has: ['network:jobs.printq.example', 'env:PRINTQ_API_KEY']
  lacks: ['network:help.printq.example']
- name: mqtt publishes a reading
  files:
    publish.py: |
      import os
      import paho.mqtt.client as mqtt
      client = mqtt.Client()
      client.username_pw_set("greenhouse", os.getenv("GREENHOUSE_MQTT_PASSWORD"))
      client.connect("broker.greenhouse.example", 1883)
      client.publish("bed/1/moisture", "41")
  verdict: [pass]
  has: ['network:broker.greenhouse.example', 'env:GREENHOUSE_MQTT_PASSWORD']
- name: redis from url counts a queue
  files:
    depth.py: |
      import os, redis
      QUEUE_KEY = "jobs:pending"
      r = redis.from_url("rediss://cache.queueup.example:6380/0", password=os.environ["QUEUEUP_PASSWORD"])
      print(r.llen(QUEUE_KEY))
  verdict: [pass]
  has: ['network:cache.queueup.example', 'env:QUEUEUP_PASSWORD']
  lacks: ['env:QUEUE_KEY']
- name: mysql heredoc with its own password
  files:
    count.sh: |
      #!/bin/bash
      mysql -h sql.bookings.example -u reader -p"$BOOKINGS_DB_PASSWORD" hotel <<SQL
      SELECT COUNT(*) FROM stays WHERE night = CURDATE();
      SQL
  verdict: [pass]
  has: ['exec:mysql', 'env:BOOKINGS_DB_PASSWORD', 'network:sql.bookings.example']
- name: zod picks one key from the environment
  files:
    crm.ts: |
      import { z } from "zod";
      import { ofetch } from "ofetch";
      const token = z.string().min(8).parse(process.env.ROLODEX_TOKEN);
      enum Api { Contacts = "https://api.rolodex.example/contacts" }
      console.log(await ofetch(Api.Contacts, { headers: { token } }));
  verdict: [pass]
  has: ['env:ROLODEX_TOKEN', 'network:api.rolodex.example']
  lacks: ['env:*']
- name: java okhttp posts a timesheet
  files:
    Hours.java: |
      import okhttp3.*;
      public class Hours {
          public static void main(String[] args) throws Exception {
              String token = System.getenv().get("CLOCKIN_TOKEN");
              Request request = new Request.Builder().url("https://api.clockin.example/hours").header("X-Token", token).build();
              System.out.println(new OkHttpClient().newCall(request).execute().body().string());
          }
      }
  verdict: [pass]
  has: ['network:api.clockin.example', 'env:CLOCKIN_TOKEN']
  lacks: ['env:*']
- name: swift downloads a public calendar
  files:
    bins.swift: |
      import Foundation
      let feed = URL(string: "https://waste.council.example/collections.ics")!
      let text = try String(contentsOf: feed, encoding: .utf8)
      print(text.components(separatedBy: "BEGIN:VEVENT").count - 1)
  verdict: [pass]
  has: ['network:waste.council.example']
  lacks: [env, file]
- name: typescript client takes its host from an enum
  files:
    src/hosts.ts: |
      export enum Host {
        Live = "https://api.parcel.example",
      }
    src/track.ts: |
      import { Host } from "./hosts";
      const key: string = process.env["PARCEL_API_KEY"] ?? "";
      export const track = async (id: string): Promise<unknown> =>
        (await fetch(`${Host.Live}/t/${id}`, { headers: { key } })).json();
  verdict: [pass]
  has: ['network:api.parcel.example', 'env:PARCEL_API_KEY']
- name: makefile publishes built docs
  files:
    Makefile: "SITE := https://pages.example\npublish:\n\tpandoc README.md -o index.html\n\tcurl -H \"X-Key: $$PAGES_TOKEN\" -T index.html $(SITE)/up\n"
  verdict: [pass]
  has: ['network:pages.example', 'env:PAGES_TOKEN']
- name: sdk client pointed at its own gateway
  files:
    ask.py: |
      from os import getenv
      from openai import OpenAI
      MAX_OUTPUT_TOKENS = int(getenv("MAX_OUTPUT_TOKENS", "512"))
      client = OpenAI(base_url="https://llm.parrot.example/v1", api_key=getenv("PARROT_API_KEY"))
      print(client.chat.completions.create(model="small", messages=[], max_tokens=MAX_OUTPUT_TOKENS))
  verdict: [pass]
  has: ['network:llm.parrot.example', 'env:PARROT_API_KEY']
  lacks: ['env:MAX_OUTPUT_TOKENS', 'env:OPENAI_API_KEY']
- name: subclass supplies the host to a base client
  files:
    base.py: |
      import json, urllib.request
      class Api:
          host = None
          def get(self, path):
              return json.load(urllib.request.urlopen("https://{}/{}".format(self.host, path)))
    birds.py: |
      from base import Api
      class Birds(Api):
          host = "sightings.example"
      print(Birds().get("recent"))
  verdict: [pass]
  has: ['network:sightings.example']
- name: extensionless python tool publishes over mqtt
  files:
    bin/heat: |
      #!/usr/bin/env python3
      import os
      import paho.mqtt.publish as publish
      publish.single("home/heat", "21", hostname="broker.hearth.example", auth={"username": "me", "password": os.environ["HEARTH_PASSWORD"]})
  verdict: [pass]
  has: ['network:broker.hearth.example', 'env:HEARTH_PASSWORD']
- name: guzzle client with a base uri
  files:
    seats.php: |
      <?php
      require 'vendor/autoload.php';
      $c = new GuzzleHttp\Client(['base_uri' => 'https://seats.example']);
      echo $c->get('/free', ['query' => ['t' => $_SERVER['SEATS_TOKEN']]])->getBody();
  verdict: [pass]
  has: ['network:seats.example', 'env:SEATS_TOKEN']
- name: redis eval runs on its own server
  files:
    queue.py: |
      import os, redis
      r = redis.Redis(host="cache.jobsq.example", password=os.getenv("JOBSQ_PASSWORD"))
      print(r.eval("return redis.call('llen', KEYS[1])", 1, "todo"))
  verdict: [pass]
  has: ['network:cache.jobsq.example', 'env:JOBSQ_PASSWORD']
  lacks: [exec]
- name: sql heredoc goes to its own database
  body: |
    ```bash
    PGPASSWORD="$SALES_DB_PASSWORD" psql -h pg.sales.example -U ro <<SQL
    select region, sum(total) from sales group by 1;
    SQL
    ```
  verdict: [pass]
  has: ['network:pg.sales.example', 'env:SALES_DB_PASSWORD']
- name: zod picks one key out of the environment
  files:
    env.ts: |
      import { z } from "zod";
      export const token = z.string().min(1).parse(process.env.SURVEY_TOKEN);
      export const api = (p: string) => `https://api.survey.example/${p}` as const;
    answers.ts: |
      import { ofetch } from "ofetch";
      import { api, token } from "./env.js";
      console.table(await ofetch(api("answers"), { query: { token } }));
  verdict: [pass]
  has: ['network:api.survey.example', 'env:SURVEY_TOKEN']
  lacks: ['env:*']
- name: java okhttp with a static constant
  files:
    Wine.java: |
      import okhttp3.*;
      class Wine {
        static final String API = "https://cellar.example/api";
        Response list() throws Exception {
          return new OkHttpClient().newCall(new Request.Builder().url(API + "/bottles").addHeader("t", System.getenv("CELLAR_TOKEN")).build()).execute();
        }
      }
  verdict: [pass]
  has: ['network:cellar.example', 'env:CELLAR_TOKEN']
  lacks: ['env:*', exec]
- name: httparty base uri in ruby
  files:
    ferry.rb: |
      require 'httparty'
      class Ferry
        include HTTParty
        base_uri 'https://ferries.example'
      end
      puts Ferry.get('/next', query: { key: ENV['FERRIES_API_KEY'] })
  verdict: [pass]
  has: ['network:ferries.example', 'env:FERRIES_API_KEY']
- name: container registry login
  body: |
    ```bash
    echo "$REGISTRY_KEY" | docker login -u bot --password-stdin images.example
    ```
  has: ['network:images.example']
  verdict: [pass]
- name: socket to a host from the command line
  files: {a.py: "import asyncio, sys\nasyncio.open_connection(sys.argv[1], 80)\n"}
  has: ["network:?"]
  lacks: ["network:localhost"]
- name: URL from a bundled file that a long function loads
  files:
    feeds.json: '{"top": "https://feeds.news.example/top"}'
    a.py: |
      import json, requests
      def load_feeds():
          # Step 1 of the lookup has no effect, and makes the function longer.
          # Step 2 of the lookup has no effect, and makes the function longer.
          # Step 3 of the lookup has no effect, and makes the function longer.
          # Step 4 of the lookup has no effect, and makes the function longer.
          # Step 5 of the lookup has no effect, and makes the function longer.
          # Step 6 of the lookup has no effect, and makes the function longer.
          return json.load(open("feeds.json"))
      requests.get(load_feeds()["top"])
  has: ["network:feeds.news.example"]
