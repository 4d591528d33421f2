import socket
from types import SimpleNamespace

import psutil

from plyground.web import listening


def test_a_second_server_takes_the_next_free_port():
    with listening.listen("127.0.0.1", None) as one, listening.listen("localhost", None) as other:
        assert listening.USUAL_PORT <= one.getsockname()[1] < other.getsockname()[1]
        assert listening.local_names(one) == listening.urls_for_other_devices(one) == []


def test_a_server_for_the_whole_network_says_where_a_phone_finds_it(monkeypatch):
    def card(address, family=socket.AF_INET):
        return SimpleNamespace(address=address, family=family)

    cards = {
        "lo": [card("127.0.0.1")],
        "wifi": [card("192.168.1.20"), card("aa:bb", psutil.AF_LINK)],
    }
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: cards)
    monkeypatch.setattr(socket, "gethostname", lambda: "laptop.local")
    listener = SimpleNamespace(getsockname=lambda: ("0.0.0.0", 8642), family=socket.AF_INET)
    assert listening.url_of(listener) == "http://127.0.0.1:8642/"
    assert listening.urls_for_other_devices(listener) == ["http://192.168.1.20:8642/"]
    assert listening.local_names(listener) == ["laptop.local", "laptop"]
