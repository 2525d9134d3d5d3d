import os
import sys

from tests.live import sandbox

PROBE = f"""
import os, urllib.request
print(os.readlink("/proc/self/ns/net"))
print(urllib.request.urlopen("{sandbox.MODEL_URL}/echo?x", b"[1]").read().decode())
"""


def test_a_command_reaches_the_model_from_a_network_of_its_own(tmp_path):
    done = sandbox.run([sys.executable, "-c", PROBE], lambda path, body: {path: body}, cwd=tmp_path, env={})
    network, answer = done.stdout.splitlines()
    assert network != os.readlink("/proc/self/ns/net")
    assert answer == '{"/echo": [1]}'
