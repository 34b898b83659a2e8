"""Signing in to a real NATS, and TLS."""

import base64
import json
import os
import ssl
from dataclasses import replace

import nkeys
import pytest

from kiledger.adapters.nats.bridge import NatsBridge
from kiledger.domain.core.refusals import Malformed
from kiledger.services.engine.errors import Unavailable
from tests.support.nats import Broker, running
from tests.support.tls import certify


@pytest.fixture
def relay(settings, seln):
    return lambda **given: NatsBridge(replace(settings, **given), seln.gateway.ledger.store).once()


class Identity:
    """An operator, account or user of NATS's decentralised sign-in."""

    def __init__(self, prefix):
        self.seed = nkeys.encode_seed(os.urandom(32), prefix)
        self._keys = nkeys.from_seed(bytearray(self.seed))
        self.id = self._keys.public_key.decode()

    def vouch(self, other, type, **claims):
        """A JWT about `other`."""
        head = {"typ": "JWT", "alg": "ed25519-nkey"}
        body = {"iss": self.id, "sub": other.id, "nats": {"type": type, "version": 2, **claims}}
        parts = [
            base64.urlsafe_b64encode(json.dumps(p).encode()).rstrip(b"=") for p in (head, body)
        ]
        signature = base64.urlsafe_b64encode(self._keys.sign(b".".join(parts))).rstrip(b"=")
        return b".".join([*parts, signature]).decode()


@pytest.mark.parametrize(
    ("arguments", "in_url", "options"),
    [
        (
            ["--user", "me", "--pass", "p@ss/w,rd"],
            "me:p%40ss%2Fw%2Crd",
            {"user": "me", "password": "p@ss/w,rd"},
        ),
        (["--auth", "a-token"], "a-token", {"token": "a-token"}),
    ],
)
async def test_a_password_or_token_goes_in_the_url(tmp_path, relay, arguments, in_url, options):
    with running(Broker(tmp_path, *arguments)) as broker:
        broker.options = options
        with pytest.raises(Unavailable, match="Authorization Violation"):
            await relay(nats=broker.url.replace("//", "//me:wrong@"))
        await relay(nats=broker.url.replace("//", f"//{in_url}@"))
        assert broker.count("table")


async def test_a_creds_file_signs_in(tmp_path, relay):
    operator, user = Identity(nkeys.PREFIX_BYTE_OPERATOR), Identity(nkeys.PREFIX_BYTE_USER)
    system, account = Identity(nkeys.PREFIX_BYTE_ACCOUNT), Identity(nkeys.PREFIX_BYTE_ACCOUNT)
    unlimited = dict.fromkeys(("subs", "data", "payload"), -1)
    limits = unlimited | dict.fromkeys(("conn", "disk_storage", "streams", "consumer"), -1)
    accounts = {
        system.id: operator.vouch(system, "account"),
        account.id: operator.vouch(account, "account", limits=limits),
    }
    configuration = {
        "operator": operator.vouch(operator, "operator"),
        "system_account": system.id,
        "resolver": "MEMORY",
        "resolver_preload": accounts,
    }
    (tmp_path / "nats.conf").write_text(json.dumps(configuration, indent=1))
    blocks = {
        "NATS USER JWT": account.vouch(user, "user", **unlimited),
        "USER NKEY SEED": user.seed.decode(),
    }
    creds = tmp_path / "user.creds"
    creds.write_text(
        "".join(
            f"-----BEGIN {n}-----\n{text}\n------END {n}------\n\n" for n, text in blocks.items()
        )
    )

    with running(Broker(tmp_path, "--config", tmp_path / "nats.conf")) as broker:
        broker.options = {"user_credentials": str(creds)}
        with pytest.raises(Unavailable, match="Authorization Violation"):
            await relay(nats=broker.url)
        await relay(nats=broker.url, nats_credentials=str(creds))
        assert broker.count("table")


async def test_tls_checks_the_broker_and_shows_it_a_certificate(tmp_path, relay):
    ca, ca_key = certify(tmp_path, "ca", "-addext", "keyUsage=keyCertSign")
    signed = "-CA", ca, "-CAkey", ca_key, "-addext", "subjectAltName=IP:127.0.0.1"
    signed += "-addext", "basicConstraints=CA:FALSE"  # Python 3.13 and later are strict about it
    (server, server_key), (mine, my_key) = (certify(tmp_path, n, *signed) for n in ("nats", "me"))
    arguments = "--tlsverify", "--tlscacert", ca, "--tlscert", server, "--tlskey", server_key

    with running(Broker(tmp_path, *arguments)) as broker:
        broker.options = {"tls": ssl.create_default_context(cafile=ca)}
        broker.options["tls"].load_cert_chain(mine, my_key)
        with pytest.raises(Unavailable, match="CERTIFICATE_VERIFY_FAILED"):
            await relay(nats=broker.url, nats_certificate=mine, nats_key=my_key)
        with pytest.raises(Unavailable):
            await relay(nats=broker.url, nats_ca=ca)
        await relay(nats=broker.url, nats_ca=ca, nats_certificate=mine, nats_key=my_key)
        assert broker.count("table")


async def test_once_tls_is_asked_for_nothing_is_sent_without_it(tmp_path, relay):
    ca, _ = certify(tmp_path, "ca")
    with running(Broker(tmp_path)) as broker:
        for asking in (
            {"nats": broker.url, "nats_ca": ca},
            {"nats": broker.url.replace("nats:", "tls:")},
        ):
            with pytest.raises(Unavailable, match="secure connection"):
                await relay(**asking)
        assert broker.count("table") == 0


async def test_of_several_brokers_any_that_answers_will_do(tmp_path, tmp_path_factory, relay):
    with running(Broker(tmp_path_factory.mktemp("gone"))) as gone:
        pass
    with running(Broker(tmp_path)) as broker:
        with pytest.raises(Unavailable, match="NATS cannot be reached"):
            await relay(nats=gone.url)
        await relay(nats=f"{gone.url}, {broker.url}")
        assert broker.count("table")


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"nats": "http://{}"}, "A NATS URL looks like"),
        ({"nats": "nats://{}x"}, "A NATS URL looks like"),
        ({"nats_credentials": __file__}, "not a NATS .creds file"),
        ({"nats_ca": __file__}, "TLS cannot be set up"),
        ({"nats_ca": "nowhere.pem"}, "nowhere.pem"),
        ({"nats_key": __file__}, "goes with --nats-certificate"),
    ],
)
def test_settings_that_could_never_work_are_refused_at_once(settings, closed, given, cause):
    nats = given.get("nats", "{}").format(closed)
    with pytest.raises((Malformed, OSError), match=cause):
        NatsBridge(replace(settings, **given | {"nats": nats}), store=None)
