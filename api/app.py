"""The web application: GraphQL behind the gate, the teachers' app, and what operators watch."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path

import prometheus_client
import pydantic
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, RedirectResponse, Response
from starlette.routing import Mount, Route, WebSocketRoute, request_response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope
from starlette.websockets import WebSocketClose

from api.access.admission import Admission
from api.access.gate import Gate, address_of, at_most
from api.access.tokens import Role, Tokens
from api.context import Backend
from api.endpoint import HttpEndpoint, SocketEndpoint
from api.envelope import Envelope
from api.errors import UnauthenticatedError, explained, refusal
from api.jobs.outputs import remove_old_outputs, serve_output
from api.jobs.uploads import remove_abandoned_uploads
from api.options import ServerOptions
from api.threads import FairThreads
from runtime.errors import BadInputError, NotFoundError
from teach.learners.transitions import recounting_in_background
from teach.library.clips import clip_file
from teach.services import Services

WEB_APP = Path(__file__).with_name("static")
SWEEP_SECONDS = 60
# Windows' registry may call these plain text, which a browser refuses to run.
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".html": "text/html", ".svg": "image/svg+xml"}


class SignIn(pydantic.BaseModel):
    code: str


class WebApp(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        if media_type := _MEDIA_TYPES.get(Path(path).suffix):
            response.headers["Content-Type"] = f"{media_type}; charset=utf-8"
        # An asset's name changes with its content. A page must be asked for again after an upgrade.
        lasting = Path(path).parent.name == "assets"
        response.headers["Cache-Control"] = "max-age=31536000, immutable" if lasting else "no-cache"
        return response


def create_app(services: Services, options: ServerOptions) -> Starlette:
    backend, tokens = Backend(services), Tokens(services.state)
    admission = Admission(services.workspace, tokens, options.requests_per_second)

    async def sign_in(request: Request) -> Response:
        admission.rate.spend(address_of(request.scope))
        body = await Request(request.scope, at_most(1, request.headers, request.receive)).body()
        try:
            code = SignIn.model_validate_json(body).code
        except pydantic.ValidationError as error:
            raise BadInputError("The request holds no code.", 'POST {"code": "…"}.') from error
        if secret := await asyncio.to_thread(tokens.redeem, code):
            return JSONResponse({"token": secret}, headers={"Cache-Control": "no-store"})
        raise UnauthenticatedError(
            "This link was used already, or is too old.", "`dancekg token link` prints a new one."
        )

    def clip(request: Request) -> Response:
        file = clip_file(backend.services_of(request.user), request.path_params["digest"])
        return FileResponse(file, media_type="video/mp4", headers={"Cache-Control": "private, no-store"})

    def ready(request: Request) -> Response:
        parts: dict[str, Callable[[], object]] = {
            "workspace": services.workspace.require_whole,
            "graph": services.graph,
            "records": lambda: tokens.caller(""),
        }
        for name, probe in parts.items():
            try:
                probe()
            except Exception as error:
                explained(error, "readiness")
                return JSONResponse({"status": f"the {name} cannot be used now"}, 503)
        return JSONResponse({"status": "ok"})

    def sweep() -> None:
        services.workspace.require_whole()
        remove_abandoned_uploads(services.workspace)
        remove_old_outputs(services.workspace)
        backend.jobs.remove_old()

    async def keep_sweeping() -> None:
        while True:
            try:
                await asyncio.to_thread(sweep)
            except Exception as error:
                explained(error, "removing old files")
            await asyncio.sleep(SWEEP_SECONDS)

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        asyncio.get_running_loop().set_default_executor(FairThreads())
        sweeping = asyncio.create_task(keep_sweeping())
        with services.watching_graph(), recounting_in_background(services.workspace):
            yield
            sweeping.cancel()
            await asyncio.to_thread(backend.jobs.close)

    routes = [
        Route("/graphql", Gate(HttpEndpoint(backend), admission)),
        WebSocketRoute("/graphql", SocketEndpoint(backend, admission, options.origins)),
        Route(
            "/files/{key:uuid}", Gate(request_response(partial(serve_output, services.workspace)), admission)
        ),
        Route("/clips/{digest}", Gate(request_response(clip), admission)),
        Route("/signin", sign_in, methods=["POST"]),
        Route("/healthz", _alive),
        Route("/readyz", ready),
        Route("/metrics", Gate(request_response(_metrics), admission)),
        Route("/graphiql", RedirectResponse("graphiql.html")),
        WebSocketRoute("/{path:path}", WebSocketClose()),
        Mount("/", GZipMiddleware(WebApp(directory=WEB_APP, html=True, check_dir=False), compresslevel=3)),
    ]
    sharing = Middleware(
        CORSMiddleware,
        allow_origins=options.origins,
        allow_methods=["GET", "POST"],
        allow_headers=["*"],
        expose_headers=["Retry-After", "Content-Disposition"],
    )
    middleware = [*([sharing] if options.origins else []), Middleware(Envelope, options.origins)]
    handlers = dict.fromkeys((404, 405), _misdirected)
    return Starlette(routes=routes, middleware=middleware, exception_handlers=handlers, lifespan=lifespan)


async def _misdirected(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    kind = NotFoundError if error.status_code == 404 else BadInputError
    answer = refusal(
        kind(
            f"Nothing answers {request.method} at this path.", "POST queries to /graphql. The studio is at /."
        )
    )
    answer.status_code = error.status_code
    answer.headers.update(error.headers or {})
    return answer


async def _alive(request: Request) -> Response:
    return JSONResponse({"status": "ok"})


def _metrics(request: Request) -> Response:
    if request.user.learner:
        request.user.require(Role.TEACHER)
    return Response(prometheus_client.generate_latest(), media_type=prometheus_client.CONTENT_TYPE_LATEST)
