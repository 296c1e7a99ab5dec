"""The page of `--report`, used in Chromium as a reader would. All tests share one tab, which opens only local files."""

import re
import shutil

import pytest
from support.commands import EXAMPLES
from support.reports import SHUFFLED, STORE, data_of, launching, write_report

from pyopt.dialects import arith
from pyopt.driver.views.pictures import recording
from pyopt.passes import find_pass

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
expect.set_options(timeout=60_000)

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
WIDE, NARROW = {"width": 1300, "height": 900}, {"width": 360, "height": 700}
BY = "\N{MULTIPLICATION SIGN}"
TWO_FUNCTIONS = (EXAMPLES / "widen.mlir").read_text() + (EXAMPLES / "area.mlir").read_text()
MARKUP = "</script><!--<script><img src=x onerror=document.title=1>&amp;$data"
WITH_MARKUP = f"""
func.func @"<b>f</b>"(%a: i32) -> i32 attributes {{note = "{MARKUP}", map = #gpu.thread<x>}} {{
  %zero = arith.constant 0 : i32
  %sum = arith.addi %a, %zero : i32
  "x.<i>op</i>"() : () -> ()
  return %sum : i32
}}"""
# The least ratio of contrast among all text on the page, by the formula of WCAG 2, and the element that has it.
LEAST_CONTRAST = """() => {
  const channels = (colour) => colour.match(/[\\d.]+/g).map(Number);
  const linear = (level) => level <= 10.3 ? level / 3294.6 : ((level / 255 + .055) / 1.055) ** 2.4;
  const luminance = ([red, green, blue]) => .2126 * linear(red) + .7152 * linear(green) + .0722 * linear(blue);
  const behind = (it) => {
    const colour = channels(getComputedStyle(it).backgroundColor);
    return colour[3] === 0 ? behind(it.parentElement) : colour;
  };
  const hasText = (it) => it.placeholder || [...it.childNodes].some((node) => node.data?.trim());
  return [...document.querySelectorAll("nav *, main *")].filter(hasText).map((it) => {
    const colour = channels(getComputedStyle(it, it.placeholder ? "::placeholder" : null).color);
    const [darker, lighter] = [colour, behind(it)].map(luminance).sort((one, other) => one - other);
    return [(lighter + .05) / (darker + .05), it.outerHTML];
  }).sort(([one], [other]) => one - other)[0];
}"""


@pytest.fixture(scope="module")
def tab():
    if not CHROMIUM:
        pytest.skip("Chromium is not installed")
    flags = ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND"]
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=CHROMIUM, args=flags, chromium_sandbox=False)
        yield browser.new_context(offline=True).new_page()
        browser.close()


@pytest.fixture
def visit(tab, tmp_path):
    """Opens the report of a run. The test fails if the page has an error, or asks for anything but itself."""
    troubles = []

    def visit(*arguments, size=WIDE, **options):
        path = write_report(tmp_path, *arguments, **options)
        tab.set_viewport_size(size)
        tab.goto(path.as_uri())
        return tab

    listeners = {
        "pageerror": lambda error: troubles.append(error),
        "console": lambda message: troubles.append(message.text),
        "request": lambda request: request.url.endswith("/report.html") or troubles.append(request.url),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)
    yield visit
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert not troubles


@pytest.fixture
def faulty_cse(monkeypatch):
    def drop_factors(root):
        for op in root.walk(arith.MulI):
            op.replace_with([op.lhs])

    monkeypatch.setattr(find_pass("cse"), "function", drop_factors)


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def ask(page, index):
    page.fill(".question input", index)
    return page.text_content(".reading")


def picture_of(visit, example, *flags):
    page = visit((EXAMPLES / example).read_text(), *flags)
    page.click(".kernels")
    return page


# The steps.


def test_text_from_the_input_stays_text(visit):
    page = visit(WITH_MARKUP, "-p", "builtin.module(func.func(canonicalize,cse))")
    assert MARKUP in page.text_content("#view")
    page.keyboard.press("ArrowRight")
    page.fill("#search", "<i>")
    assert texts(page, "h3") == ["func.func @<b>f</b>"]
    assert texts(page, ".detail")[1] == '@"<b>f</b>"'
    assert '"x.<i>op</i>"' in page.text_content(".row.found")
    assert (page.locator("img, i, u, h3 b, nav b").count(), page.title()) == (0, "<u>in.mlir: pyopt report")


def test_the_list_names_functions(visit):
    page = visit(TWO_FUNCTIONS, "-p", "builtin.module(func.func(cse,loop-invariant-code-motion),canonicalize)")
    listed = list(zip(texts(page, ".name"), texts(page, ".detail"), strict=False))
    nested = [(step, name) for name in ("@widen", "@area") for step in ("cse", "loop-invariant-code-motion")]
    assert listed[1:] == [*nested, ("canonicalize", "@widen, @area")]


def test_before_diff_and_after(visit):
    page = visit(TWO_FUNCTIONS, "--canonicalize", "--cse")
    page.keyboard.press("ArrowRight")
    extensions = {}
    for side in ("before", "diff", "after"):
        page.get_by_role("button", name=side).click()
        extensions[side] = [row.partition(" : ")[2] for row in texts(page, ".row") if "arith.extsi" in row]
    old, new = ["i8 to i16", "i16 to i32"], ["i8 to i32"]
    assert extensions == {"before": old, "diff": old + new, "after": new}
    page.keyboard.press("ArrowRight")
    assert texts(page, "h2, [aria-pressed=true], .summary b") == ["cse", "after", "It changed nothing."]


def test_a_search_follows_an_op_through_the_steps(visit):
    page = visit(TWO_FUNCTIONS, "--cse", "--canonicalize", "--cse", "--convert-arith-to-llvm")
    page.keyboard.press("/")
    page.keyboard.type("extsi")
    assert texts(page, ".ops") == [" 2", " 2", "\N{MINUS SIGN}1 1", " 1", "\N{MINUS SIGN}1 0"]
    assert "arith.extsi is in the input, and is gone after convert-arith-to-llvm" in page.text_content("#findings")
    for key, step, found in [
        ("Enter", "canonicalize", 3),
        ("ArrowLeft", "canonicalize", 3),
        ("Shift+Enter", "input", 2),
    ]:
        page.keyboard.press(key)
        assert (page.text_content("h2"), page.locator(".row.found").count()) == (step, found)
    page.fill("#search", "nothing")
    assert "No step has" in page.text_content("#findings")


def test_focus_follows_the_arrow_keys_and_back_retraces_them(visit):
    page = visit(TWO_FUNCTIONS, "--canonicalize", "--cse")
    for key, step in [("Left", "input"), ("Right", "canonicalize"), ("Down", "cse"), ("Up", "canonicalize")]:
        page.keyboard.press(f"Arrow{key}")
        assert texts(page, ":focus[aria-current] .name, h2") == [step, step]
    for step in ("cse", "canonicalize", "input"):
        page.go_back()
        expect(page.locator(":focus[aria-current] .name, h2")).to_have_text([step, step])


def test_the_page_opens_at_a_rejected_pass(visit, faulty_cse):
    page = visit(TWO_FUNCTIONS, "--canonicalize", "--cse", "--canonicalize", "--check-semantics", status=1)
    assert texts(page, "[aria-current].failed .detail, h2") == ["rejected @area", "cse"]
    assert "arith.muli" in page.text_content(".removed")
    page.keyboard.press("ArrowLeft")
    page.go_back()
    expect(page.locator("h2")).to_have_text("cse")


def test_the_longest_bar_is_that_of_the_slowest_pass(visit, tmp_path):
    page = visit(TWO_FUNCTIONS, "--cse", "--canonicalize")
    seconds = [step["seconds"] for step in data_of(tmp_path / "report.html")["steps"]]
    shares = page.locator(".time").evaluate_all(
        "all => all.map(it => parseFloat(it.style.getPropertyValue('--share')))"
    )
    assert shares == pytest.approx([90 * it / max(seconds) for it in seconds])


def test_an_error_wraps_in_a_narrow_window(visit):
    page = visit(f"func.func @f() {{ {'long_' * 60} }}", size=NARROW, status=1)
    assert "is unknown" in page.text_content("#messages")
    assert page.locator("html, main, #messages pre").evaluate_all("all => all.every(it => it.scrollWidth <= 360)")


def test_all_text_has_contrast_in_light_and_dark(visit, faulty_cse):
    def check():
        for scheme in ("dark", "light"):
            page.emulate_media(color_scheme=scheme)
            ratio, where = page.evaluate(LEAST_CONTRAST)
            assert ratio >= 4.5, (scheme, where)

    text = f"{TWO_FUNCTIONS}{WITH_MARKUP}\n{launching(STORE)}"
    page = visit(text, "--symbol-dce", "--convert-func-to-llvm", "--cse", "--check-semantics=quick", status=1)
    page.fill("#search", "arith")
    for position in range(4):
        page.locator("#steps button").nth(position).click()
        page.locator("#steps button").nth(position - 1).hover()
        check()
    page.click(".kernels")
    page.hover("canvas")
    check()


# The pictures.


def test_any_element_is_named_by_its_index_and_beside_the_pointer(visit):
    page = picture_of(visit, "matmul.mlir", "--linalg-to-spirv-pipeline=workgroup-tile=16,32 invocation-tile=2,4")
    assert ask(page, "40, 10") == "[40, 10] is written by invocation (2, 4, 0) of workgroup (0, 2, 0)."
    last = "[127, 127] is written by invocation (7, 7, 0) of workgroup (3, 7, 0)."
    assert ask(page, "[127 127]") == last
    assert ask(page, "128, 0") == f"[128, 0] is outside the 128{BY}128 elements."
    assert ask(page, "5").startswith("Type 2 whole numbers")
    for size in (WIDE, NARROW):
        page.set_viewport_size(size)
        page.locator("canvas").evaluate("it => it.scrollIntoView({block: 'end'})")
        box = page.locator("canvas").bounding_box()
        page.mouse.move(x := box["x"] + box["width"] - 1, y := box["y"] + box["height"] - 1)
        tip = page.locator(".tip").bounding_box()
        assert page.text_content(".tip") == last
        assert tip["x"] - 20 < x < tip["x"] + tip["width"] <= size["width"]
        assert tip["y"] - 20 < y < tip["y"] + tip["height"] + 20


def test_an_assumed_grid_is_never_stated_as_fact(visit):
    page = picture_of(visit, "wmma-matmul.mlir")
    warp = "the invocations (0, 1, 1) to (31, 1, 1) together, as warp 3 of workgroup (7, 7, 0)"
    assert ask(page, "255, 255") == f"[255, 255] is written by {warp}, if the assumptions hold."
    assert f"assumes that there are 8{BY}8{BY}1 workgroups" in page.text_content(".note")
    assert "runs as" not in page.text_content("#view")


def test_a_matmul_on_tensor_cores_has_a_picture(visit):
    page = picture_of(visit, "half-matmul.mlir", "--linalg-to-nvvm-pipeline")
    assert re.fullmatch(r"\[255, 383\] is written by .* as warp \d+ of workgroup [^a-z]+", ask(page, "255, 383"))
    assert not texts(page, ".note")


def test_what_was_not_run_is_told_from_what_is_not_written(visit, monkeypatch, tmp_path):
    monkeypatch.setattr(recording, "_STEPS_FOR_SAMPLE", 0)
    monkeypatch.setattr(recording, "_STEPS_FOR_LAUNCH", 0)
    wide = launching(STORE, blocks=200).replace("x64x", "x500x")
    page = visit(wide + launching(SHUFFLED, blocks=32).replace("@fill", "@shuffle"))
    page.click(".kernels")
    expect(page.locator(".question")).to_have_count(2)
    regular, shuffled = page.locator(".picture").all()
    for section, index, reading in [
        (regular, "0, 499", "No invocation stores to [0, 499], going by the pattern."),
        (
            regular,
            "1, 301",
            "[1, 301] is written by invocation (1, 1, 0) of workgroup (150, 0, 0), going by the pattern.",
        ),
        (shuffled, "0, 14", "Who writes [0, 14] is unknown: not all workgroups were run."),
    ]:
        section.locator("input").fill(index)
        assert section.locator(".reading").text_content() == reading
    regular.locator("canvas.close").click(position={"x": 1, "y": 1})
    assert regular.locator("input").input_value() == "0, 269"
