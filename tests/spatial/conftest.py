import pytest


@pytest.fixture(autouse=True, scope="module", params=["numpy", "numba"])
def backend(request):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SANDBOX_BACKEND", request.param)
        yield
