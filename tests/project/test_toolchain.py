"""Choosing between official platforms and the system's tools, with a mock registry on this machine."""

import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from fuzzynose.errors import DeviceError, InputError
from fuzzynose.project import toolchain
from fuzzynose.rig.boards import BOARDS


class Registry(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(self.server.status)
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def registry(monkeypatch, tmp_path):
    with HTTPServer(("127.0.0.1", 0), Registry) as server:
        monkeypatch.setattr(toolchain, "REGISTRY_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "*")
        monkeypatch.setenv("FUZZYNOSE_TOOLCHAIN", "auto")
        monkeypatch.setenv("PLATFORMIO_CORE_DIR", str(tmp_path))
        yield server


@pytest.mark.parametrize(("status", "is_system"), [(200, False), (404, False), (403, True), (503, True)])
def test_the_registry_is_used_if_it_answers(registry, monkeypatch, status, is_system):
    monkeypatch.setattr(toolchain, "_PATIENCE_S", 60)
    registry.status = status
    threading.Thread(target=registry.handle_request).start()
    told = []
    assert toolchain.choose_toolchain(BOARDS["uno"], told.append).is_system == is_system
    assert ("system's avr-gcc" in told[0]) == is_system


def test_a_silent_registry_is_given_up_on(registry, monkeypatch):
    monkeypatch.setattr(toolchain, "_PATIENCE_S", 0.05)
    assert toolchain.choose_toolchain(BOARDS["uno"], print).is_system
    with pytest.raises(DeviceError, match="out of reach"):
        toolchain.choose_toolchain(BOARDS["esp32"], print)


def test_installed_official_tools_are_used_offline(registry, tmp_path):
    for name in ("toolchain-atmelavr", "framework-arduino-avr", "tool-scons"):
        (tmp_path / "packages" / name).mkdir(parents=True)
    assert not toolchain.choose_toolchain(BOARDS["uno"], print).is_system


def test_an_unknown_choice_is_refused(monkeypatch):
    monkeypatch.setenv("FUZZYNOSE_TOOLCHAIN", "gcc")
    with pytest.raises(InputError, match="auto, official or system"):
        toolchain.choose_toolchain(BOARDS["uno"], print)
