"""An OAuth issuer on loopback, whose user approves every sign-in."""

import contextlib
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode

import jwt
from cryptography.hazmat.primitives.asymmetric import ec

AUDIENCE = "https://records.localhost/team/mcp"
RFC_8414, OPENID = "/.well-known/oauth-authorization-server", "/.well-known/openid-configuration"


class Issuer:
    def __init__(self, origin):
        self.origin = self.name = origin
        self.metadata_at = RFC_8414
        self.keys_url = f"{origin}/keys"
        self.keys = {}
        self.grants = []
        """The scopes that the next sign-ins get. After those, each gets what it asks for."""
        self.status = 200
        self.answering = threading.Event()
        self.answering.set()
        self.asked = []
        self.publish("first")

    def publish(self, name, key=None, signs_with="ES256", **members):
        key = key or ec.generate_private_key(ec.SECP256R1())
        public = jwt.get_algorithm_by_name(signs_with).to_jwk(key.public_key(), as_dict=True)
        self.keys[name] = key, signs_with, {**public, "kid": name, **members}

    def token(self, key="first", header=None, **changed):
        """A sound token, but for the `changed` claims. One that is None is left out."""
        sound = {"iss": self.name, "aud": AUDIENCE, "exp": time.time() + 3600, "scope": "records:read"}
        claims = {name: value for name, value in (sound | changed).items() if value is not None}
        private, algorithm, _ = self.keys[key]
        return jwt.encode(claims, private, algorithm, {"kid": key} if header is None else header)

    def answer(self, path, sent):
        """The status, the JSON and the headers."""
        self.asked.append(path)
        self.answering.wait()
        if path == self.metadata_at:
            return self.status, self._metadata(), {}
        if path == "/keys":
            return self.status, {"keys": [public for *_, public in self.keys.values()]}, {}
        if path == "/register":
            return 201, {**json.loads(sent), "client_id": "client"}, {}
        form = dict(parse_qsl(sent))
        if path == "/authorize":
            granted = self.grants.pop(0) if self.grants else form["scope"]
            back = urlencode({"code": granted, "state": form["state"]})
            return 302, {}, {"Location": f"{form['redirect_uri']}?{back}"}
        if path == "/token":
            token = self.token(aud=form["resource"], scope=form["code"])
            return 200, {"access_token": token, "token_type": "Bearer", "scope": form["code"]}, {}
        return 404, {}, {}

    def _metadata(self):
        return {
            "issuer": self.name,
            "jwks_uri": self.keys_url,
            "authorization_endpoint": f"{self.origin}/authorize",
            "token_endpoint": f"{self.origin}/token",
            "registration_endpoint": f"{self.origin}/register",
            "response_types_supported": ["code"],
            "code_challenge_methods_supported": ["S256"],
        }


@contextlib.contextmanager
def running_issuer():
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            path, _, query = self.path.partition("?")
            body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
            status, answer, headers = issuer.answer(path, body or query)
            with contextlib.suppress(ConnectionError):
                self.send_response(status)
                for name, value in {"Content-Type": "application/json", **headers}.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(json.dumps(answer).encode())

        do_POST = do_GET

        def log_message(self, *_): ...

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        issuer = Issuer(f"http://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield issuer
        finally:
            issuer.answering.set()
            server.shutdown()
