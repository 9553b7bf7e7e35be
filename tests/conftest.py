import pytest
from hypothesis import HealthCheck, settings

from sandbox._app.graphics import GraphicsError, offscreen_context
from tests.support.graphics import missing

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def has_gl():
    try:
        with offscreen_context():
            pass
    except GraphicsError:
        missing("OpenGL")


@pytest.fixture
def ctx(has_gl):
    """One a test: `render()` makes a context too, and the last one made is the current one."""
    with offscreen_context() as context:
        yield context
        assert context.error == "GL_NO_ERROR"
