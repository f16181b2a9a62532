import pytest

from gammond.runtime.settings import Settings
from gammond.web.visitor import Visitor

BEHIND_PROXIES = Settings(trusted_proxies="10.0.0.0/8, fd00::/8")


@pytest.mark.parametrize(
    ("peer", "forwarded", "address"),
    [
        ("192.0.2.1", ["198.51.100.7"], "192.0.2.1"),
        ("10.0.0.1", [], "10.0.0.1"),
        ("10.0.0.1", ["198.51.100.7"], "198.51.100.7"),
        ("10.0.0.1", ["127.0.0.1, 198.51.100.7"], "198.51.100.7"),
        ("10.0.0.1", ["127.0.0.1", "198.51.100.7 , 10.0.0.2"], "198.51.100.7"),
        ("10.0.0.1", ["198.51.100.7, unknown"], "10.0.0.1"),
        ("::ffff:10.0.0.1", ["::ffff:198.51.100.7"], "198.51.100.7"),
        ("fd00::1", ["2001:DB8:0::1"], "2001:db8::1"),
        ("fe80::1%eth0", ["2001:db8::1"], "fe80::1"),
    ],
)
def test_only_a_trusted_proxy_can_name_the_client(peer, forwarded, address):
    headers = [("X-Forwarded-For", value) for value in forwarded]
    assert Visitor.of(BEHIND_PROXIES, peer, headers).address == address


def test_by_default_not_even_loopback_is_believed():
    headers = [("x-forwarded-for", "192.0.2.1"), ("x-forwarded-proto", "https")]
    visitor = Visitor.of(Settings(), "127.0.0.1", headers)
    assert (visitor.address, visitor.secure) == ("127.0.0.1", False)
    assert Visitor.of(BEHIND_PROXIES, "10.0.0.1", headers).secure


@pytest.mark.parametrize(
    ("origin", "is_ours"),
    [
        ("https://example.org", True),
        ("http://inside:8080", True),
        ("http://inside:8081", False),
        ("https://example.org.example.com", False),
        ("null", False),
        ("http://[", False),
    ],
)
def test_an_origin_is_ours_if_it_is_the_public_url_or_the_host(origin, is_ours):
    settings = Settings(public_url="https://example.org/")
    visitor = Visitor.of(settings, "192.0.2.1", [("Host", "inside:8080"), ("Origin", origin)])
    assert visitor.same_origin is is_ours
