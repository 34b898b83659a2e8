"""The probes and the metrics."""

from prometheus_client.parser import text_string_to_metric_families

from kiledger.services.engine.errors import Unavailable
from tests.support.servers import wait_until


def samples(http, name):
    families = text_string_to_metric_families(http.get("/metrics").text)
    return {
        tuple(value for _, value in sorted(sample.labels.items())): sample.value
        for family in families
        for sample in family.samples
        if sample.name == name
    }


def test_the_service_is_ready_while_its_store_answers(http, gateway, monkeypatch):
    def unreachable():
        raise Unavailable("The store cannot be used.")

    assert http.get("/readyz").json() == {"status": "ready", "relay": None}
    monkeypatch.setattr(gateway.ledger.store, "log_end", unreachable)
    assert http.get("/readyz").status_code == 503
    assert http.get("/healthz").status_code == 200


def test_requests_are_counted_by_route_and_status_and_name_no_campaign(seln, http):
    http.headers["Authorization"], path = f"Bearer {seln.token}", f"/v1/campaigns/{seln.id}"
    http.post(f"{path}/batch", json=[{"type": "note", "text": "Rain."}] * 3)
    for name in ("Mei", "Tao", "Nobody"):
        http.get(f"{path}/characters/{name}")
    http.get("/v1/made-up")

    assert samples(http, "kiledger_requests_total") == {
        ("send_batch", "201", "http"): 1,
        ("get_sheet", "200", "http"): 2,
        ("get_sheet", "404", "http"): 1,
        ("other", "404", "http"): 1,
    }
    assert samples(http, "kiledger_request_duration_seconds_count")["get_sheet", "http"] == 3
    assert samples(http, "kiledger_entries_written_total") == {(): 3}
    assert seln.id not in http.get("/metrics").text


def test_open_streams_are_counted(seln, http):
    http.headers["Authorization"] = f"Bearer {seln.token}"
    with http.stream("GET", f"/v1/campaigns/{seln.id}/stream"):
        assert samples(http, "kiledger_open_streams") == {(): 1}
    wait_until(lambda: samples(http, "kiledger_open_streams") == {(): 0}, "the stream to close")
