import functools
import ipaddress
import os
import ssl
import threading
from datetime import UTC, datetime, timedelta
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.support.stores import set_up


@pytest.fixture(autouse=True)
def store(repo):
    set_up(repo)


@pytest.fixture(scope="session")
def certificate(tmp_path_factory):
    """One file with a self-signed certificate for 127.0.0.1, and its key."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=loopback")
    address = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
    signed = builder.add_extension(address, False).sign(key, hashes.SHA256())
    pem, file = serialization.Encoding.PEM, tmp_path_factory.mktemp("tls") / "loopback.pem"
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    file.write_bytes(signed.public_bytes(pem) + private)
    return file


@pytest.fixture
def server(certificate, tmp_path, monkeypatch):
    """Serves `server.folder` at `server.url`, with `server.redirects`, and lists `server.requests`."""
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    for name in ("SSL_CERT_FILE", "GIT_SSL_CAINFO"):
        monkeypatch.setenv(name, str(certificate))
    folder, context = tmp_path / "served", ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    folder.mkdir()
    context.load_cert_chain(certificate)
    with ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Handler, directory=folder)) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        server.folder, server.url = folder, f"https://127.0.0.1:{server.server_port}"
        server.requests, server.redirects = [], {}
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        if self.path not in self.server.redirects:
            return super().do_GET()
        self.send_response(302)
        self.send_header("Location", self.server.redirects[self.path])
        return self.end_headers()

    def log_message(self, *arguments):
        """Keep test output quiet."""
