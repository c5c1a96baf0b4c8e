"""Chromium and Firefox behind the few actions that the tests need. A browser that is not installed is skipped."""

import gc
import shutil
import socket
import time
from contextlib import contextmanager

import pytest

OWN = ("file:", "blob:", "http://127.0.0.1:")


def installed(*names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(f"no {names[0]} on PATH")


class Browser:
    def open(self, where):
        """Load a file or an address afresh."""
        self.go("about:blank")
        self.go(where if isinstance(where, str) else where.as_uri())

    def follow(self, selector):
        """Click a link within the page, and wait until the page has changed its screen."""
        self.run("addEventListener('hashchange', () => document.body.classList.add('moved'), {once: true})")
        self.click(selector)
        self.wait_for("body.moved")
        self.run("document.body.classList.remove('moved')")

    def texts(self, selector):
        """The text of each visible element."""
        visible = "[...document.querySelectorAll(arguments[0])].filter((each) => each.checkVisibility())"
        return self.run(f"return {visible}.map((each) => each.textContent)", selector)

    def wait_for(self, selector, texts=None):
        """Wait until something of this kind shows or, if texts are given, until just those do."""
        deadline = time.monotonic() + 20
        while not self.texts(selector) if texts is None else self.texts(selector) != texts:
            assert time.monotonic() < deadline, (selector, self.texts(selector), self.events)
            time.sleep(0.02)

    def search(self, query, selector="#search"):
        box = f"document.querySelector('{selector}')"
        self.run(f"{box}.value = arguments[0]; {box}.dispatchEvent(new Event('input'))", query)


class Chromium(Browser):
    def __init__(self, _folder):
        program = installed("chromium", "chromium-browser", "google-chrome")
        self.driver = pytest.importorskip("playwright.sync_api").sync_playwright().start()
        self.context, self.events = self.driver.chromium.launch(executable_path=program).new_context(), []
        self.context.on("weberror", lambda event: self.events.append(event.error))
        self.context.on("request", lambda request: request.url.startswith(OWN) or self.events.append(request.url))
        self.page = self.context.new_page()

    def go(self, address):
        self.page.goto(address)

    @contextmanager
    def second_tab(self):
        first, self.page = self.page, self.context.new_page()
        yield
        self.page.close()
        self.page = first

    def run(self, script, *arguments):
        return self.page.evaluate(f"(given) => (function () {{ {script} }})(...given)", list(arguments))

    def click(self, selector):
        self.page.locator(selector).first.click()

    def press(self, keys):
        for key in keys:
            self.page.keyboard.press({"\n": "Enter", "\x1b": "Escape"}.get(key, key))

    def resize(self, width):
        self.page.set_viewport_size({"width": width, "height": 700})

    def download(self, selector, folder):
        with self.page.expect_download() as download:
            self.click(selector)
        download.value.save_as(path := folder / download.value.suggested_filename)
        return path

    def close(self):
        self.driver.stop()


class Firefox(Browser):
    """Playwright drives only its own build of Firefox, so this one is driven by Mozilla's Marionette."""

    events = ()

    def __init__(self, folder):
        program, self.downloads = installed("firefox-esr", "firefox"), folder / "downloads"
        self.downloads.mkdir()
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        prefs = {
            "browser.download.folderList": 2,
            "browser.download.dir": str(self.downloads),
            "browser.download.alwaysOpenPanel": False,
        }
        self.driver = pytest.importorskip("marionette_driver.marionette").Marionette(
            bin=program, port=port, headless=True, prefs=prefs, workspace=str(folder), gecko_log=str(folder)
        )
        self.driver.start_session()

    def go(self, address):
        self.driver.navigate(address)

    @contextmanager
    def second_tab(self):
        first = self.driver.current_window_handle
        self.driver.switch_to_window(self.driver.open(type="tab", focus=True)["handle"])
        yield
        self.driver.close()
        self.driver.switch_to_window(first)

    def run(self, script, *arguments):
        return self.driver.execute_script(script, script_args=arguments, sandbox=None)

    def click(self, selector):
        self.run("document.querySelector(arguments[0]).scrollIntoView({block: 'center'})", selector)
        self.driver.find_element("css selector", selector).click()

    def press(self, keys):
        self.driver.actions.sequence("key", "keyboard").send_keys(
            keys.replace("\n", "\ue007").replace("\x1b", "\ue00c")
        ).perform()

    def resize(self, width):
        self.driver.set_window_rect(width=width, height=800)

    def download(self, selector, folder):
        self.click(selector)
        for _ in range(600):
            files = list(self.downloads.iterdir())
            if len(files) == 1 and files[0].suffix == ".csv" and files[0].stat().st_size:
                return folder / shutil.move(files[0], folder / files[0].name)
            time.sleep(0.05)
        pytest.fail("nothing was downloaded")

    def close(self):
        profile = self.driver.instance.profile
        self.driver.cleanup()
        profile.cleanup()
        del self.driver, profile
        gc.collect()  # or the profile tidies up again as Python exits, and fails noisily


@pytest.fixture(scope="session", params=[Chromium, Firefox], ids=lambda kind: kind.__name__)
def running_browser(request, tmp_path_factory):
    browser = request.param(tmp_path_factory.mktemp("browser"))
    yield browser
    browser.close()


@pytest.fixture
def browser(running_browser):
    """No page may raise an error, or fetch anything from elsewhere."""
    yield running_browser
    assert not running_browser.events
