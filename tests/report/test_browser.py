"""The page in headless Chromium."""

import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By

from soi_verified.report.page import render

FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --disable-dev-shm-usage"
)


@pytest.fixture(scope="module")
def chromium():
    program, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (program and driver):
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop("chromium and chromedriver must be on the PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = program
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for flag in FLAGS.split() + ["--no-sandbox"] * as_root:
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as started:
        yield started


@pytest.fixture(scope="module")
def address(outcome, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "report.html"
    path.write_text(render(outcome), encoding="utf-8")
    return path.as_uri()


@pytest.fixture
def visit(chromium, address):
    def load(width=1200, scheme="light"):
        screen = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
        chromium.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        media = {"features": [{"name": "prefers-color-scheme", "value": scheme}]}
        chromium.execute_cdp_cmd("Emulation.setEmulatedMedia", media)
        chromium.get(address)
        return chromium

    return load


def test_it_loads_nothing_else_and_logs_nothing(visit):
    browser = visit()
    assert browser.execute_script("return performance.getEntriesByType('resource')") == []
    assert browser.get_log("browser") == []


@pytest.mark.parametrize("width", [360, 1200])
def test_nothing_is_wider_than_the_screen(visit, width):
    browser = visit(width)
    too_wide = """
        document.querySelectorAll("details").forEach(each => each.open = true);
        return [...document.querySelectorAll("html, .card")]
            .filter(each => each.scrollWidth > each.clientWidth).map(each => each.id);
    """
    assert browser.execute_script(too_wide) == []


def test_a_fraction_is_typeset(visit):
    top, bottom = visit().find_elements(By.CSS_SELECTOR, ".finding mfrac > *")[:2]
    assert 0 < top.rect["height"] <= bottom.rect["y"] - top.rect["y"]


def test_labels_stay_inside_their_pictures(visit):
    outside = """
        return [...document.querySelectorAll("svg text")].filter(text => {
            const box = text.getBBox(), frame = text.ownerSVGElement.viewBox.baseVal;
            return box.x < 0 || box.x + box.width > frame.width || box.y > frame.height;
        }).map(text => text.textContent);
    """
    assert visit().execute_script(outside) == []


def test_a_reader_goes_from_a_finding_to_the_proof_of_its_repair(visit):
    browser = visit(390)
    for target in ("finding-spheres.new-prototype", "beyond.new-prototype"):
        browser.find_element(By.CSS_SELECTOR, f'#findings a[href="#{target}"]').click()
        top = browser.execute_script(
            "return document.querySelector(':target').getBoundingClientRect().top"
        )
        assert browser.find_element(By.TAG_NAME, "nav").rect["height"] < top < 100
    steps = browser.find_element(By.CSS_SELECTOR, ":target ol")
    assert not steps.is_displayed()
    steps.find_element(By.XPATH, "../summary").click()
    assert steps.is_displayed()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_text_has_contrast_in_both_schemes(visit, scheme):
    luminances = """
        const of = colour => colour.match(/[\\d.]+/g).slice(0, 3).reduce(
            (sum, part, n) => sum + [.2126, .7152, .0722][n] * (part / 255) ** 2.2, 0);
        const texts = [...document.querySelectorAll("p, a, .badge, svg text")];
        return [
            of(getComputedStyle(document.querySelector(".statement")).backgroundColor),
            [...new Set(texts.map(text => of(getComputedStyle(text).color)))],
        ];
    """
    ground, inks = visit(scheme=scheme).execute_script(luminances)
    assert (ground < 0.1) == (scheme == "dark")
    assert min((max(ink, ground) + 0.05) / (min(ink, ground) + 0.05) for ink in inks) >= 4.5
