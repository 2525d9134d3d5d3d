import anyio
import pytest
from mcp.server.subscriptions import PromptsListChanged, ResourcesListChanged, ResourceUpdated

from tests.support.mcp import TIMEOUT

NOTE, TREE = "pathrule://records/note", "pathrule://tree"


@pytest.mark.parametrize("transport", ["stdio", "http"])
def test_a_stream_tells_of_changes_by_anyone(site, repo, transport):
    connection = site.client(transport, "auto")
    repo.record("memory", "note")

    async def heard(stream, count):
        with anyio.fail_after(TIMEOUT):
            return [await anext(stream) for _ in range(count)]

    listening = connection.client.listen(
        resource_subscriptions=[NOTE, TREE], resources_list_changed=True, prompts_list_changed=True
    )
    with connection.portal.wrap_async_context_manager(listening) as stream:
        repo.record("memory", "note", "Edited in place.")
        assert connection.portal.call(heard, stream, 2) == [ResourceUpdated(NOTE), ResourceUpdated(TREE)]
        connection.call("write_skill", title="Release", description="When releasing.", body="Tag it.")
        expected = [ResourceUpdated(TREE), ResourcesListChanged(), PromptsListChanged()]
        assert connection.portal.call(heard, stream, 3) == expected


@pytest.mark.filterwarnings("ignore:resources/(un)?subscribe is removed")
def test_a_client_of_the_older_protocol_is_told_until_it_unsubscribes(site, repo):
    connection = site.client("stdio", "legacy")
    note = repo.record("memory", "note")
    connection.subscribe_resource(NOTE)
    while not connection.notifications.empty():
        connection.notifications.get()
    repo.record("memory", "note", "Edited in place.")
    assert connection.notifications.get(timeout=TIMEOUT).params.uri == NOTE
    connection.unsubscribe_resource(NOTE)
    note.unlink()
    assert connection.notifications.get(timeout=TIMEOUT).method == "notifications/resources/list_changed"


def test_stateless_http_does_not_promise_the_older_protocol_notifications(site):
    promised = {
        way: site.client(way, "legacy").client.server_capabilities.resources for way in ("stdio", "http")
    }
    assert promised["stdio"].subscribe and promised["stdio"].list_changed
    assert not promised["http"].subscribe and not promised["http"].list_changed
