"""What fuzzing the API found."""


async def test_errors_are_described_as_the_json_that_they_are(server):
    answer = await server.http.get("/api/v1/matches/0.mat")
    assert (answer.status_code, answer.headers["content-type"]) == (404, "application/json")
    paths = (await server.http.get("/openapi.json")).json()["paths"]
    misdescribed = [
        path
        for path, operations in paths.items()
        for operation in operations.values()
        if path.startswith("/api/")
        and list(operation["responses"]["4XX"]["content"]) != ["application/json"]
    ]
    assert misdescribed == []
