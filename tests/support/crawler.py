"""Follows every internal link of the site and presses every button, as several roles."""

import logging
import os
import re
from collections import Counter, OrderedDict
from dataclasses import dataclass, field
from functools import cache
from html.parser import HTMLParser
from typing import NamedTuple
from urllib.parse import urldefrag, urlencode, urljoin

import requests

from tests.support.machine import PROXY_CA_VARIABLE

# Only the user knows these values, so a form that requires one is not submitted.
_SECRET_FIELDS = {"password", "token", "code"}
# These pages differ between roles only in the layout, which other pages cover.
_ROLE_INDEPENDENT_URL = re.compile(r"/skills/[^/]+/[^/]+/(files|raw)/|/(manual|client|static)/")
_MAX_CONFIRMATIONS = 2
_PROGRESS_INTERVAL = 500
# Tags other than form controls, scripts and links to other URLs. They are most of a page.
_IRRELEVANT_TAG = re.compile(
    r"<(?!/?(?:form|button|select|option|input|textarea|script)\b)"
    r'(?![^>]* (?:href|src)="[^#])[^>]*>'
)

_log = logging.getLogger(__name__)


@dataclass
class Form:
    method: str
    action: str
    fields: dict = field(default_factory=dict)
    buttons: list = field(default_factory=list)  # the attributes of each, and its `label`


class Press(NamedTuple):
    role: str
    page_url: str
    form: Form
    button: dict


class PageParser(HTMLParser):
    """Collects links and forms. A required field that is empty gets a valid value."""

    def __init__(self, text):
        super().__init__()
        self.links, self.forms = [], []
        self._form = self._button = self._select_name = None
        self._needs_option_text = False
        self.feed(_IRRELEVANT_TAG.sub("", text))

    def handle_starttag(self, tag, attribute_pairs):
        attributes = dict(attribute_pairs)
        self.links += [attributes[name] for name in ("href", "src") if name in attributes]
        if tag == "form":
            self._form = Form(attributes.get("method", "get"), attributes.get("action", ""))
            self.forms.append(self._form)
        elif self._form and "disabled" not in attributes:
            self._add_control(tag, attributes)

    def handle_endtag(self, tag):
        if tag == "form":
            self._form = None
        elif tag == "button":
            self._button = None

    def handle_data(self, data):
        if self._button is not None:
            self._button["label"] += data.strip()
        if self._needs_option_text:
            self._form.fields[self._select_name], self._needs_option_text = data, False

    def _add_control(self, tag, attributes):
        name, fields = attributes.get("name"), self._form.fields
        if tag == "button" and attributes.get("type") != "button":
            self._button = attributes | {"label": ""}
            self._form.buttons.append(self._button)
        elif tag == "select":
            self._select_name = name
        elif tag == "option" and ("selected" in attributes or not fields.get(self._select_name)):
            fields[self._select_name] = attributes.get("value")
            self._needs_option_text = "value" not in attributes
        elif tag in ("input", "textarea") and name:
            if attributes.get("type") in ("checkbox", "radio") and "checked" not in attributes:
                return
            is_typed = "required" in attributes or name == "reason"
            # A member must be an existing user. Any other name must be unused.
            typed_value = "visitor" if self._form.action.endswith("/members") else "crawler"
            fields[name] = attributes.get("value") or (typed_value if is_typed else "")


class Crawler:
    def __init__(self, site_url, cookies_by_role):
        self.site_url = site_url
        self.errors = []
        self.pressed_labels = set()
        self.link_counts, self.button_counts = Counter(), Counter()  # by role
        self.page_urls = {role: [] for role in cookies_by_role}  # the HTML pages that each loaded
        self._presses = []
        self._cookies_by_role = cookies_by_role
        self._public_keys = set()
        self._sessions = {role: requests.Session() for role in cookies_by_role}

    def follow_links(self, start_urls):
        """The first role is anonymous, so that the other roles can skip what it covers."""
        anonymous_role, *other_roles = self._cookies_by_role
        self._crawl_as([anonymous_role], start_urls, _get_visit_key)
        self._crawl_as(other_roles, start_urls, _get_signed_in_visit_key)
        _log.info("links: %s", dict(self.link_counts))

    def _crawl_as(self, roles, start_urls, get_key):
        """All roles that were offered a URL load it in a row, so the server renders it once."""
        pending = OrderedDict((url, dict.fromkeys(roles, "")) for url in start_urls)
        seen_keys = {role: set(map(get_key, start_urls)) | self._public_keys for role in roles}
        while pending:
            url, referrers_by_role = pending.popitem(last=False)
            for role, referrer in referrers_by_role.items():
                for link in self._follow_link(role, url, referrer):
                    if (key := get_key(link)) not in seen_keys[role]:
                        seen_keys[role].add(key)
                        pending.setdefault(link, {})[role] = url
                if self.link_counts.total() % _PROGRESS_INTERVAL == 0:
                    _log.info("%d links done, %d queued", self.link_counts.total(), len(pending))

    def _follow_link(self, role, url, referrer):
        """Return the internal URLs on the page at `url`."""
        response = self._send_request(role, "get", url)
        self.link_counts[role] += 1
        if response.ok and not self._cookies_by_role[role] and _ROLE_INDEPENDENT_URL.match(url):
            self._public_keys.add(_get_signed_in_visit_key(url))
        if not (page := self._check_response(response, f"{role}: {referrer} links to {url}")):
            return []
        self.page_urls[role].append(url)
        return self._collect_targets(role, url, page)

    def press_buttons(self, restore_state, generalize_names):
        """Press each button in the state that offered it.

        A skill's own pages repeat their buttons, so there each role presses each label once, and
        one role presses each button once for each result of `generalize_names`.
        """
        seen_keys = set()
        for press in self._presses:
            target = generalize_names(_describe_button(press))
            if press.page_url.startswith("/skills/"):
                keys = {target, (press.role, press.button["label"])}
            else:
                keys = {(press.role, target)}
            if not keys <= seen_keys:
                seen_keys |= keys
                self._press_button(press, _MAX_CONFIRMATIONS)
                restore_state()
        _log.info("buttons: %s", dict(self.button_counts))

    def _press_button(self, press, remaining_confirmations):
        role, page_url, form, button = press
        fields = form.fields | (
            {button["name"]: button.get("value", "")} if "name" in button else {}
        )
        action = urljoin(page_url, button.get("formaction", form.action))
        response = self._send_request(role, "post", action, fields)
        self.button_counts[role] += 1
        if self.button_counts.total() % _PROGRESS_INTERVAL == 0:
            _log.info("%d buttons done", self.button_counts.total())
        self.pressed_labels.add(button["label"])
        page = self._check_response(response, f"{role}: on {page_url}, {_describe_button(press)}")
        # A completed action redirects. A page in the response itself asks for confirmation.
        for next_form in page.forms if page and not response.history else ():
            if next_form.action == action and remaining_confirmations:
                confirmation = Press(role, action, next_form, next_form.buttons[-1])
                self._press_button(confirmation, remaining_confirmations - 1)

    def _collect_targets(self, role, url, page):
        """Return the page's internal URLs, and record its buttons in `presses`."""
        links = list(page.links)
        for form in page.forms:
            if form.method == "get":
                links.append(f"{form.action}?{urlencode(form.fields)}")
            elif _SECRET_FIELDS.isdisjoint(form.fields):
                self._presses += [Press(role, url, form, button) for button in form.buttons]
        targets = (self._resolve_link(url, link) for link in dict.fromkeys(links))
        prefix = f"{self.site_url}/"
        return [
            target.removeprefix(self.site_url) for target in targets if target.startswith(prefix)
        ]

    def _resolve_link(self, page_url, link):
        if re.match(r"/(?!/)", link) and "/." not in link:  # the usual case, and much faster
            return self.site_url + link.partition("#")[0]
        return urldefrag(urljoin(self.site_url + page_url, link)).url

    def _send_request(self, role, method, url, fields=None):
        session = self._sessions[role]
        session.trust_env = False
        session.cookies.clear()
        return session.request(
            method,
            self.site_url + url,
            data=fields,
            cookies=self._cookies_by_role[role],
            headers={"Connection": "close"},  # the server drops a connection after a 500
            timeout=120,
            verify=os.environ.get(PROXY_CA_VARIABLE, True),
        )

    def _check_response(self, response, description):
        """Return the parsed page, or None for an error or for content other than HTML."""
        if not response.ok:
            notices = re.findall(r'class="(?:intro|[^"]*error)"[^>]*>(.+)', response.text)
            self.errors.append(f"{description}: {response.status_code} {notices[-1:]}")
            _log.error(self.errors[-1])
        is_page = response.ok and "html" in response.headers.get("content-type", "")
        return PageParser(response.text) if is_page else None


@cache
def _get_visit_key(url):
    """Drop the parameters that cannot turn a page into an error."""
    return re.sub(r"[?&](line|next)=[^&]*", "", url)


@cache
def _get_signed_in_visit_key(url):
    """One search of each form, and one starter skill, stand for the others."""
    key = re.sub(r"^/skills/starter/[^/@]+", "/skills/starter/", _get_visit_key(url))
    return re.sub(r"(?<!page)=[^&]*", "", key) if key.startswith(("/search", "/powers")) else key


def _describe_button(press):
    fields = {name: value for name, value in press.form.fields.items() if name != "csrf"}
    return f"`{press.button['label']}` posts {fields} to {press.form.action}"
