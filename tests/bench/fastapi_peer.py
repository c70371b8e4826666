"""The server that one would write around the Python package. MODEL names the model."""

import os

from fastapi import FastAPI, Request, Response

import tagline

model = tagline.load(os.environ["MODEL"])
app = FastAPI()


@app.post("/v1/label")  # type: ignore[untyped-decorator]
def usual(record: dict[str, str]) -> object:
    return model(record["text"]).to_dict()


@app.post("/tuned")  # type: ignore[untyped-decorator]
async def tuned(request: Request) -> Response:
    """With no validation, no thread and no second encoding."""
    document = model((await request.json())["text"])
    return Response(document.format("jsonl"), media_type="application/json")
