"""GitHub, Discourse and the App Store's feed in small, on loopback. The texts are model-written.

A service is a function from a request to an answer. An answer is JSON-like data, an `Answer`, or a
function that writes to the connection itself.
"""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlencode, urlsplit


def day(number):
    return f"{datetime(2024, 1, 1, tzinfo=UTC) + timedelta(number):%Y-%m-%dT%H:%M:%SZ}"


@dataclass
class Answer:
    status: int = 200
    body: object = None
    headers: dict = field(default_factory=dict)


class Server(ThreadingHTTPServer):
    """`faults` maps a request's number, from 1, to the answer that it gets instead."""

    def __init__(self, service):
        super().__init__(("127.0.0.1", 0), _Request)
        self.service, self.requests, self.faults = service, [], {}
        self.url = f"http://127.0.0.1:{self.server_port}"


class _Request(BaseHTTPRequestHandler):
    def do_GET(self):
        self.route, self.query = urlsplit(self.path).path, parse_qs(urlsplit(self.path).query)
        self.server.requests.append(self)
        answer = self.server.faults.get(len(self.server.requests)) or self.server.service(self)
        with suppress(ConnectionError):
            (answer if callable(answer) else lambda request: request.answer(answer))(self)

    def do_POST(self):
        self.body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.do_GET()

    def one(self, name, default=""):
        return self.query.get(name, [default])[0]

    def answer(self, answer):
        answer = answer if isinstance(answer, Answer) else Answer(200, answer)
        body = answer.body if isinstance(answer.body, bytes) else json.dumps(answer.body).encode()
        self.send_response_only(answer.status)
        for name, value in ({"Content-Length": len(body)} | answer.headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)


class GitHub:
    """Three to a page, and no page past `depth`."""

    def __init__(self, depth=99):
        self.issues, self.comments, self.depth = {}, {}, depth

    def add_issue(self, number, body, on, kind="issues"):
        self.issues[number] = self._post(1000 + number, body, on, f"{kind}/{number}") | {
            "number": number,
            "title": f"Issue {number}",
            "repository_url": "https://api.github.example/repos/acme/app",
            "comments": 0,
            **({"pull_request": {"url": ""}} if kind == "pull" else {}),
        }

    def add_comment(self, comment_id, number, body, on):
        self.comments[comment_id] = self._post(comment_id, body, on, f"issues/{number}#c") | {
            "issue_url": f"https://api.github.example/repos/acme/app/issues/{number}"
        }
        self.issues[number]["comments"] += 1
        self.issues[number]["updated_at"] = day(on)

    def _post(self, post_id, body, on, place):
        return {
            "id": post_id,
            "body": body,
            "user": {"login": f"user{post_id}"},
            "created_at": day(on),
            "updated_at": day(on),
            "html_url": f"https://github.example/acme/app/{place}",
        }

    def __call__(self, request):
        route = re.fullmatch(r"/repos/acme/app/issues(/\d+)?(/comments)?", request.route)
        page = int(request.one("page", "1"))
        if not route or page > self.depth:
            return Answer(422 if route else 404, {"message": "Not Found"})
        items = list((self.comments if route[2] else self.issues).values())
        if route[1]:
            items = [item for item in items if item["issue_url"].endswith(route[1])]
        elif not route[2] and request.one("state") != "all":
            items = [item for item in items if item.get("state") != "closed"]
        items = [item for item in items if item["updated_at"] >= request.one("since")]
        order, is_down = request.one("sort", "created"), request.one("direction") == "desc"
        items.sort(key=lambda item: item[f"{order}_at"], reverse=is_down)
        query = urlencode(request.query | {"page": page + 1}, doseq=True)
        link = {"Link": f'<{request.server.url}{request.route}?{query}>; rel="next"'}
        return Answer(200, items[3 * page - 3 : 3 * page], link if len(items) > 3 * page else {})


class Discourse:
    """Two topics to a page of the list, the pinned first; twenty posts to a reply."""

    def __init__(self, subject="Topic"):
        self.topics, self.posts, self.subject = {}, {}, subject

    def add_post(self, topic_id, text, on, pinned=False):
        about = {"id": topic_id, "title": f"{self.subject} {topic_id}", "pinned": pinned}
        posts = self.posts.setdefault(topic_id, [])
        number = posts[-1]["post_number"] + 1 if posts else 1
        post = {"id": 100 * topic_id + number, "topic_id": topic_id, "post_number": number}
        author = f"{self.subject}{number}"
        posts.append(post | {"cooked": f"<p>{text}</p>", "username": author, "created_at": day(on)})
        self.topics.setdefault(topic_id, about).update(bumped_at=day(on), posts_count=len(posts))

    def __call__(self, request):
        if request.route == "/latest.json":
            page = int(request.one("page", "0"))
            topics = sorted(self.topics.values(), key=lambda t: (t["pinned"], t["bumped_at"]))[::-1]
            more = {"more_topics_url": f"/latest?no_definitions=true&page={page + 1}"}
            shown = {"topics": topics[2 * page : 2 * page + 2]}
            return {"topic_list": shown | (more if len(topics) > 2 * page + 2 else {})}
        route = re.fullmatch(r"/t/(\d+)(/posts)?\.json", request.route)
        if not route or int(route[1]) not in self.posts:
            return Answer(404, b"<html>Not found</html>")
        topic, posts = self.topics[int(route[1])], self.posts[int(route[1])]
        if route[2]:
            asked = [post for post in posts if str(post["id"]) in request.query["post_ids[]"]]
            return {"id": topic["id"], "post_stream": {"posts": asked[:20]}}
        return topic | {"post_stream": {"posts": posts[:20], "stream": [p["id"] for p in posts]}}


class AppStore:
    """Two reviews to a page, newest first. A page in `empty` comes with none."""

    def __init__(self):
        self.reviews, self.empty = {}, set()

    def add_review(self, review_id, text, on, country="us"):
        fields = {"id": str(review_id), "content": text, "im:rating": "3", "updated": day(on)}
        entry = {name: {"label": value} for name, value in fields.items()}
        author = {"author": {"name": {"label": f"user{review_id}"}}}
        self.reviews.setdefault(country, {})[review_id] = entry | author

    def __call__(self, request):
        pattern = r"/(\w\w)/rss/customerreviews/page=(\d+)/id=(\d+)/sortby=mostrecent/json"
        country, page, app = re.fullmatch(pattern, request.route).groups()
        reviews = self.reviews.get(country, {}).values() if app == "42" else ()
        reviews, page = sorted(reviews, key=lambda r: r["updated"]["label"])[::-1][:20], int(page)
        feed = {"author": {"name": {"label": "iTunes Store"}}}
        if page not in self.empty and (entries := reviews[2 * page - 2 : 2 * page]):
            last = f"{request.server.url}/{country}/rss/page={(len(reviews) + 1) // 2}/xml"
            feed["link"] = [{"attributes": {"rel": "last", "href": last}}]
            feed["entry"] = entries if len(entries) > 1 else entries[0]
        return {"feed": feed}
