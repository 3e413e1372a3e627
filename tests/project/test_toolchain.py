"""Choosing between official platforms and the system's tools, with a mock registry on this machine."""

import platform
import shlex
import ssl
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from fuzzynose.errors import DeviceError, InputError
from fuzzynose.project import toolchain, tools
from fuzzynose.project.inventory import describe_tools
from fuzzynose.project.plan import plan_firmware
from fuzzynose.project.sources import write_project
from fuzzynose.rig.boards import BOARDS
from fuzzynose.sim.board import SimulatedBoard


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
    monkeypatch.setattr(toolchain, "_TIMEOUT_S", 60)
    registry.status = status
    threading.Thread(target=registry.handle_request).start()
    told = []
    assert toolchain.choose_toolchain(BOARDS["uno"], told.append).is_system == is_system
    assert ("system's avr-gcc" in told[0]) == is_system


def test_the_registry_is_asked_with_platformios_certificates(registry, monkeypatch, tmp_path):
    """Python's own know nothing of this server, as they know of none in python.org's build for macOS."""
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*request.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    registry.socket, registry.status = context.wrap_socket(registry.socket, server_side=True), 200
    monkeypatch.setattr(toolchain, "REGISTRY_URL", f"https://127.0.0.1:{registry.server_port}")
    monkeypatch.setattr(toolchain, "_TIMEOUT_S", 20)
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(certificate))
    threading.Thread(target=registry.handle_request, daemon=True).start()
    assert toolchain.registry_answers()


@pytest.mark.parametrize("has_apt", [True, False])
def test_with_no_tools_at_all_the_advice_suits_the_system(registry, monkeypatch, tmp_path, has_apt):
    monkeypatch.setattr(toolchain, "_TIMEOUT_S", 0.05)
    monkeypatch.setattr(tools, "_APT_GET", tmp_path if has_apt else tmp_path / "absent")
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(DeviceError, match=r"(?s)out of reach.*Go online.*gcc-avr") as caught:
        toolchain.choose_toolchain(BOARDS["uno"], print)
    assert ("apt-get" in str(caught.value)) == has_apt


def test_a_silent_registry_is_given_up_on(registry, monkeypatch):
    monkeypatch.setattr(toolchain, "_TIMEOUT_S", 0.05)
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


def problems(board):
    return {tool.name: tool.detail for tool in describe_tools(BOARDS[board]) if tool.is_problem}


def test_missing_system_tools_are_a_problem_only_if_they_must_be_used(registry, monkeypatch, tmp_path):
    monkeypatch.setenv("FUZZYNOSE_TOOLCHAIN", "system")
    assert (problems("uno"), list(problems("esp32"))) == ({}, ["toolchain"])
    monkeypatch.setenv("PATH", str(tmp_path))
    assert list(problems("uno")) == ["avr-gcc", "avrdude"]
    monkeypatch.delenv("FUZZYNOSE_TOOLCHAIN")
    assert problems("uno") == problems("esp32") == {}
    monkeypatch.setenv("FUZZYNOSE_TOOLCHAIN", "gcc")
    assert "auto, official or system" in problems("uno")["toolchain"]


def test_a_compiler_that_needs_rosetta_is_explained(registry, tmp_path):
    for name in ("toolchain-atmelavr/bin", "framework-arduino-avr", "tool-scons"):
        (tmp_path / "packages" / name).mkdir(parents=True)
    compiler = toolchain.official_compiler(BOARDS["uno"])
    compiler.write_text("#!/bin/sh\necho 7.3.0")
    compiler.chmod(0o755)
    assert ("avr-gcc", "7.3.0", False) in describe_tools(BOARDS["uno"])
    compiler.write_text("#!/bin/sh\necho 'sh: avr-g++: Bad CPU type in executable'; seq 100; exit 126")
    assert "softwareupdate --install-rosetta" in problems("uno")["avr-gcc"]
    with pytest.raises(DeviceError, match="needs Rosetta"):
        tools.run([compiler], "Building")


def test_the_native_simulator_and_its_firmware_link_for_macos(monkeypatch, tmp_path):
    monkeypatch.setattr(platform, "system", lambda: "Darwin")
    monkeypatch.setenv("CC", f"{shlex.quote(sys.executable)} -m ziglang cc -target aarch64-macos")
    monkeypatch.setenv("FUZZYNOSE_CACHE", str(tmp_path / "cache"))
    write_project(plan_firmware(BOARDS["uno"], None, None), tmp_path)
    with pytest.raises(OSError, match="Exec format error"):  # both are linked, and only a Mac can run them
        SimulatedBoard("native", tmp_path)
    (simulator,) = tmp_path.glob("cache/native-*/native")
    for program in (simulator, tmp_path / ".pio" / "simulated"):
        assert program.read_bytes().startswith(bytes.fromhex("cffaedfe"))
