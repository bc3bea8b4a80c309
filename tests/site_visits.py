"""Looking at a site, on the disk and in a browser."""

from contextlib import contextmanager


def files_in(folder):
    """Relative paths with forward slashes."""
    return {file.relative_to(folder).as_posix() for file in folder.rglob("*") if file.is_file()}


@contextmanager
def visiting(browser):
    """Open a file or a URL. A console error, a dialog or a request elsewhere fails the test."""
    pages, faults = [], []

    def open_page(target, *, width=1280, scheme="light", javascript=True):
        url = target if isinstance(target, str) else target.as_uri()
        own = ("/".join(url.split("/")[:3]) + "/", "blob:", "data:")
        page = browser.new_page(
            viewport={"width": width, "height": 900},
            color_scheme=scheme,
            java_script_enabled=javascript,
        )
        pages.append(page)
        page.on("pageerror", faults.append)
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda request: request.url.startswith(own) or faults.append(request))
        page.goto(url)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert faults == []
