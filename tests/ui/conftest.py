import pytest

from sandbox._render.gpu import Target


@pytest.fixture
def open_window(ctx):
    from sandbox._ui.main_window import MainWindow

    opened = []

    def start(d, size=(1024, 640), **options):
        opened.append(window := MainWindow(ctx, d.workspace))
        target = Target(ctx, size)
        return lambda count=1: [window.frame(target.framebuffer, size, **options) for _ in range(count)]

    yield start
    opened.pop().release()
