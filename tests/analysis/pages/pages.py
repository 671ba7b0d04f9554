"""pages.py WARPGAUGE [TEST]...  reads the program's HTML pages in Chromium."""

import csv
import json
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from collections import Counter
from functools import cache
from pathlib import Path
from typing import Any

from selenium.webdriver import Keys

from browser import DESKTOP, PAPER, PHONE, Browser, Screen

SOURCE = Path(__file__).resolve().parents[3]
DATA = SOURCE / "tests/data"
# Release 1.0's runs never change, so a test may rely on their numbers.
H100, H200 = DATA / "release-1.0/h100", DATA / "release-1.0/h200"
SHIPPED = SOURCE / "results/h100", SOURCE / "results/h200"
QUICK = DATA / "h100-quick"
# A training loop on an H200 that uploads each batch from pageable memory.
CAPTURE = DATA / "pytorch-capture"
# examples/python/sync.py, with its events. The other is of release 1.1, and has none.
STEPS = DATA / "captures/sync-slow"

program: str
scratch: Path
browser: Browser


def setUpModule() -> None:
    global scratch, browser
    scratch = Path(tempfile.mkdtemp())
    unittest.addModuleCleanup(shutil.rmtree, scratch)
    browser = Browser(scratch)
    unittest.addModuleCleanup(browser.driver.quit)


@cache
def report(*arguments: Path | str) -> Path:
    page = Path(tempfile.mkdtemp(dir=scratch)) / "report.html"
    written = subprocess.run([program, "report", "--out", page, *arguments], capture_output=True, text=True)
    assert written.returncode == 0, written.stderr
    return page


def read_csv(path: Path) -> list[dict[str, str]]:
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def seconds(text: str) -> float:
    """Of the time with which the text begins."""
    number, unit = text.split()[:2]
    return float(number) * {"s": 1, "ms": 1e-3, "µs": 1e-6, "ns": 1e-9}[unit]


def write_csv(path: Path, rows: list[dict[str, str]]) -> None:
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


@cache
def edited(run: Path, key: str, value: str) -> Path:
    """A copy with another value in run.csv."""
    copy = Path(shutil.copytree(run, scratch / key))
    (copy / "run.csv").write_text(re.sub(f"(?m)^{key},.*", f"{key},{value}", (run / "run.csv").read_text()))
    return copy


def spoiled_page() -> Path:
    return report(edited(H100, "other_processes", "1"))


def fleet_run(name: str, card: int, keys: dict[str, str], factors: dict[str, float]) -> Path:
    """A sound run, as that card of a fleet with four to a node, with these changes."""
    folder = Path(shutil.copytree(DATA / "release-1.1/h200", scratch / "fleet" / name))
    keys = {"host": f"gpu{card // 4:02}.cluster.example", "pci_address": f"0000:{17 + card % 4}:00.0",
            "uuid": f"GPU-{card:08x}-1a2b-3c4d-5e6f-0123456789ab", "started": "2025-03-01T08:00:00Z"} | keys
    write_csv(folder / "run.csv", [row | {"value": keys.get(row["key"], row["value"])} for row in read_csv(folder / "run.csv")]
              + [{"key": "gpu_index", "value": str(card % 4)}])
    constants = read_csv(folder / "summary.csv")
    for row in constants:
        factor = next((factor for start, factor in factors.items() if row["name"].startswith(start)), 1)
        row.update({column: f"{float(row[column]) * factor:.7g}" for column in ("value", "low", "high") if row[column]})
        row["doubts"] = keys.get("doubts", "")
    write_csv(folder / "summary.csv", constants)
    return folder


@cache
def fleet_page() -> Path:
    """Of 32 cards, the four of gpu01 have a narrow link; a month before, the first of them had not."""
    faults = {card: ({"pcie_width": "8"}, {"pinned_h2d": 0.5, "pinned_d2h": 0.5}) for card in range(4, 8)} | {
        0: ({"driver_version": "570.86.15", "host": "<i id=odd>gpu00"}, {}),
        9: ({"sm_count": "124"}, {"fp": 124 / 132}),
        14: ({}, {"dram_read": 0.9}),
        30: ({"doubts": "other-process"}, {"dram_read": 0.5}),
    }
    runs = [fleet_run(f"march-{card}", card, *faults.get(card, ({}, {}))) for card in range(32)]
    return report("--fleet", *runs, fleet_run("february-4", 4, {"started": "2025-02-01T08:00:00Z"}, {}))


@cache
def with_lines_and_ceilings() -> Path:
    copy = Path(shutil.copytree(CAPTURE, scratch / "all-columns"))
    write_csv(copy / "kernels.csv", [row | {"caller": "modeling_a_long_name.py:1234"} for row in read_csv(CAPTURE / "kernels.csv")])
    return copy


def every_page() -> dict[str, Path]:
    return {
        "one card": report(SHIPPED[0]),
        "two cards": report(*SHIPPED),
        "quick": report(QUICK),
        "spoiled": spoiled_page(),
        "fleet": fleet_page(),
        "diagnosis": report(CAPTURE),
        "diagnosis with steps": report(STEPS),
        "diagnosis with all columns": report(with_lines_and_ceilings()),
    }


class FirstScreen(unittest.TestCase):
    def test_the_answer_comes_first_and_then_the_doubts(self) -> None:
        for name, page in every_page().items():
            for screen in DESKTOP, PHONE:
                with self.subTest(name, width=screen.width):
                    browser.open(page, screen)
                    answer, doubts = browser.one("h1 + .answer"), browser.one(".doubts, .no-doubts")
                    self.assertLessEqual(browser.box(answer)["bottom"], browser.box(doubts)["top"])
                    self.assertTrue(browser.starts_on_screen(doubts))

    def test_it_says_which_card_is_faster_at_what(self) -> None:
        browser.open(report(H100, H200))
        self.assertRegex(browser.one(".answer").text, r"H200 is faster at DRAM read.*the same at FP32")
        self.assertEqual(browser.one(".no-doubts").text, "No doubts.")
        self.assertTrue(browser.starts_on_screen(browser.one("#ceilings td")))

    def test_no_verdict_stands_beside_a_number_that_moved_the_other_way(self) -> None:
        runs = DATA / "release-1.1/h100", DATA / "release-1.1/h200"
        for order in runs, runs[::-1]:
            browser.open(report(*order), scripts=False)
            rows = browser.evaluate("return [...document.querySelectorAll('.constants tr:has(.better, .worse)')].map(row => [row.textContent,"
                                    " ...[...row.querySelectorAll('data')].map(data => +data.value), !!row.querySelector('.better')])")
            self.assertTrue(any("slow case" in text for text, *_ in rows))
            for text, first, second, is_better in rows:
                if "/s" in text or "_speedup" in text:
                    self.assertEqual(second > first, is_better, text)
                elif "_slowdown" in text:
                    self.assertEqual(second < first, is_better, text)

    def test_the_first_fp32_on_a_phone_is_the_cards(self) -> None:
        browser.open(report(H100, H200), PHONE)
        names = browser.texts("#ceilings td:first-child")
        self.assertEqual([name for name in names if "FP32" in name], ["FP32", "CPU FP32, all cores"])
        self.assertIn("CPU FP32, all cores", browser.texts("#ceilings .host td:first-child"))
        self.assertIn("host of H200", browser.one("#ceilings .host thead").text)

    def test_a_doubt_shows_at_the_top_and_in_its_section(self) -> None:
        browser.open(spoiled_page(), PHONE)
        self.assertIn("Another process was using the card", browser.one("#doubts").text)
        self.assertIn("doubted for other-process", browser.one(".experiment .doubts").text)
        browser.one(".experiment .doubts a").click()
        self.assertTrue(browser.starts_on_screen(browser.one("#doubts")))


# Points at three places in each painted bar. It fits if the shape that lights up is the bar, or holds it in its row.
TIPS_IN_BARS = """
return [...document.querySelectorAll('figure')].flatMap(figure => {
  figure.scrollIntoView();
  const areas = [...figure.querySelectorAll('.area')].map(area => area.getBoundingClientRect());
  const top = Math.min(...areas.map(area => area.top)) - 1;
  return [...figure.querySelectorAll('polygon')].filter(bar => !/#F3F3F3|243, 243, 243/i.test(bar.outerHTML))
    .map(bar => bar.getBoundingClientRect()).filter(box => box.width > 0.5 && box.height > 0.5 && box.top > top)
    .map(box => {
      const tips = new Set([0.1, 0.5, 0.9].map(share => {
        const [x, y] = box.width > box.height ? [share, 0.5] : [0.5, share];
        show({target: figure, clientX: box.x + x * box.width, clientY: box.y + y * box.height});
        return tip.textContent;
      }));
      const lit = figure.querySelector('.chosen');
      lit?.classList.remove('chosen');
      const area = lit?.getBoundingClientRect(), near = side => Math.abs(area[side] - box[side]) < 0.7;
      return {figure: figure.closest('section').id, top: box.top, tips: [...tips],
              fits: !!area && near('top') && near('bottom') && (near('left') || near('right'))};
    });
});
"""


class Values(unittest.TestCase):
    def test_a_marker_gives_its_exact_value_to_a_mouse_and_to_a_finger(self) -> None:
        recorded = {float(row["gb_per_s"]) for row in read_csv(H100 / "stride.csv")}
        for screen in DESKTOP, PHONE:
            with self.subTest(width=screen.width):
                browser.open(report(H100 / "stride.csv"), screen)
                tip = browser.one("#tip")
                marker = browser.evaluate("return values.get(document.querySelector('#stride figure'))[0][0]")
                self.assertFalse(tip.is_displayed())
                browser.point_at(marker)
                browser.wait_for(tip.is_displayed)
                rates = {float(point.split()[-1]) for point in tip.text.split("\n\n")}
                self.assertLessEqual(rates, recorded)
                self.assertIn("chosen", marker.get_attribute("class"))
                box = browser.box(tip)
                self.assertTrue(box["left"] >= 0 and box["right"] <= screen.width and box["top"] >= 0, box)
                browser.point_at(browser.one("#stride h2"))
                browser.wait_for(lambda: not tip.is_displayed())

    def test_every_bar_gives_its_own_value_and_no_other_from_end_to_end(self) -> None:
        for name, screen in ("one card", DESKTOP), ("two cards", DESKTOP), ("two cards", PHONE):
            with self.subTest(name, width=screen.width):
                browser.open(every_page()[name], screen)
                bars = browser.evaluate(TIPS_IN_BARS)
                self.assertLessEqual({"overview", "bandwidth", "placement", "divergence-trace"}, {bar["figure"] for bar in bars})
                self.assertEqual([bar for bar in bars if len(bar["tips"]) != 1 or "\n\n" in bar["tips"][0] or not bar["fits"]][:3], [])

    def test_a_bar_gives_what_its_run_recorded(self) -> None:
        browser.open(report("--name", "one", "--name", "two", *SHIPPED))
        bars = browser.evaluate(TIPS_IN_BARS)
        tips = {figure: [bar["tips"][0] for bar in sorted(bars, key=lambda bar: bar["top"]) if bar["figure"] == figure]
                for figure in ("bandwidth", "overview")}
        runs = {name: {row["name"]: row for row in read_csv(run / "summary.csv")} for name, run in zip(("one", "two"), SHIPPED)}
        self.assertEqual([(tip.split(",")[0], tip.split()[-1]) for tip in tips["bandwidth"]],
                         [(name, rows[f"{rate}_gb_per_s"]["value"]) for rate in ("dram_read", "dram_write", "dram_copy", "dram_triad", "memcpy")
                          for name, rows in runs.items()])
        for name, rows in runs.items():
            cost = rows["stride_32_slowdown"]
            self.assertIn(f"{name}, {cost['headline']}\nslowdown (×): {cost['value']}", tips["overview"])

    def test_the_constants_are_saved_from_the_overview_and_from_a_page_without_one(self) -> None:
        browser.open(report(*SHIPPED), PHONE, scripts=False)
        for link, run in zip(browser.all("#overview a.save"), SHIPPED, strict=True):
            self.assertCountEqual(read_csv(browser.save(link)), read_csv(run / "summary.csv"))
        browser.open(report(SHIPPED[0] / "health.csv"), scripts=False)
        self.assertIn("loaded_sm_mhz", [row["name"] for row in read_csv(browser.save(browser.one("a[download='summary.csv']")))])

    def test_no_table_of_points_cuts_or_breaks_a_number(self) -> None:
        pages = every_page() | {"five cards": report(*SHIPPED, H100, H200, QUICK)}
        for name in "one card", "two cards", "five cards":
            for width in 320, PHONE.width, 850, DESKTOP.width:
                with self.subTest(name, width=width):
                    browser.open(pages[name], Screen(width, 800))
                    browser.unfold()
                    self.assertEqual(browser.evaluate(
                        "return [...document.querySelectorAll('.long')].filter(table => table.scrollWidth > table.clientWidth + 1"
                        " || [...table.querySelectorAll('td, th')].some(cell => { const text = new Range(); text.selectNodeContents(cell);"
                        " return /^[-+.e\\d]+\\s*$/.test(cell.textContent) && text.getClientRects().length > 1; }))"
                        ".map(table => table.closest('section').id)"), [])

    def test_the_table_has_every_point_of_both_cards_without_scripts(self) -> None:
        browser.open(report(H100, H200), PHONE, scripts=False)
        self.assertTrue(browser.all("#stride figure title"))
        self.assertIsNone(browser.one("#stride details").get_attribute("open"))
        browser.one("#stride summary").click()
        rows = browser.rows("#stride .points")
        for column, run in (-2, H100), (-1, H200):
            self.assertCountEqual([(row[0], row[3], row[column]) for row in rows],
                                  [(row["variant"], row["stride"], row["gb_per_s"]) for row in read_csv(run / "stride.csv")])

    def test_the_saved_csv_holds_what_the_run_holds(self) -> None:
        browser.open(report(*SHIPPED), scripts=False)
        browser.one("#stride summary").click()
        links = browser.all("#stride a.save")
        self.assertEqual(len(links), len(SHIPPED))
        for link, run in zip(links, SHIPPED):
            saved, recorded = read_csv(browser.save(link)), read_csv(run / "stride.csv")
            self.assertCountEqual([{key: row[key] for key in recorded[0]} for row in saved], recorded)


class Links(unittest.TestCase):
    def test_each_leads_to_one_place_in_the_page(self) -> None:
        for name, page in every_page().items():
            with self.subTest(name):
                browser.open(page)
                ids = browser.evaluate("return [...document.querySelectorAll('[id]')].map(e => '#' + e.id)")
                links = browser.evaluate("return [...document.querySelectorAll('a:not(.save)')].map(a => a.getAttribute('href'))")
                self.assertEqual(len(ids), len(set(ids)))
                self.assertEqual(set(links) - set(ids), set())

    def test_the_contents_lead_to_every_question_and_each_section_back(self) -> None:
        browser.open(report(*SHIPPED), PHONE)
        experiments = read_csv(SHIPPED[0] / "experiments.csv")
        self.assertCountEqual(browser.texts("#contents h3"), {row["bottleneck"] for row in experiments})
        self.assertCountEqual([text.strip() for text in browser.texts("#contents li")],
                              [f"{row['experiment']} {row['question']}" for row in experiments])
        self.assertEqual(len(browser.all(".experiment a[href='#contents']")), len(experiments))
        browser.one("#contents a[href='#banks']").click()
        self.assertTrue(browser.starts_on_screen(browser.one("#banks h2")))
        browser.one("#banks a[href='#contents']").click()
        self.assertTrue(browser.starts_on_screen(browser.one("#contents h2")))


class Fleet(unittest.TestCase):
    def test_the_first_screen_names_a_bad_card_and_its_cause(self) -> None:
        for screen in DESKTOP, PHONE, PAPER:
            with self.subTest(width=screen.width):
                browser.open(fleet_page(), screen)
                self.assertEqual(browser.one(".answer").text,
                                 "6 of 32 cards are bad. 1 must be measured again. 1 is set up unlike the rest.")
                self.assertTrue(browser.starts_on_screen(browser.one("#cards td:last-child")))
                card, verdict, cause = browser.rows("#cards table")[0]
                self.assertRegex(card, r"^gpu01.cluster.example, GPU 0\s+0000:17:00.0\s+GPU-00000004-")
                self.assertEqual(verdict, "bad")
                self.assertRegex(cause, r"^PCIe x8 of x16.\s+Reseat the card")

    def test_the_gravest_come_first_and_names_stay_text(self) -> None:
        browser.open(fleet_page())
        rows = browser.rows("#cards table")
        self.assertEqual([row[1] for row in rows], ["bad"] * 6 + ["measure again", "set-up differs"])
        self.assertIn("<i id=odd>gpu00", rows[-1][0])
        self.assertEqual(browser.all("#odd"), [])

    def test_each_ceiling_has_a_chart_that_counts_every_run_and_holds_its_words(self) -> None:
        browser.open(fleet_page(), PHONE)
        charts = browser.all("#spread svg")
        self.assertTrue(any(chart.accessible_name.startswith("DRAM read in GB/s") for chart in charts))
        for chart in charts:
            bars = browser.evaluate("return [...arguments[0].querySelectorAll('title')].map(e => parseInt(e.textContent))", chart)
            self.assertEqual(sum(bars), 33, chart.accessible_name)
            right = browser.evaluate("return Math.max(...[...arguments[0].querySelectorAll('text')]"
                                     ".map(e => e.getBoundingClientRect().right))", chart)
            self.assertLessEqual(right, browser.box(chart)["right"], chart.accessible_name)

    def test_a_card_that_went_bad_shows_its_history_unasked(self) -> None:
        for screen in PHONE, PAPER:
            with self.subTest(width=screen.width):
                browser.open(fleet_page(), screen, scripts=False)
                self.assertRegex(browser.one("#history table").text, r"(?s)2025-02-01.*sound.*2025-03-01.*bad\s+PCIe x8")

    def test_the_saved_csv_has_every_run(self) -> None:
        browser.open(fleet_page(), scripts=False)
        saved = read_csv(browser.save(browser.one("#data a.save")))
        self.assertEqual(len(saved), 33)
        self.assertCountEqual([Path(row["folder"]).name for row in saved if row["card_verdict"] == "bad"],
                              [f"march-{card}" for card in (4, 5, 6, 7, 9, 14)])


class Diagnosis(unittest.TestCase):
    def test_the_first_screen_says_what_to_fix_and_what_it_saves(self) -> None:
        for screen in DESKTOP, PHONE, PAPER:
            with self.subTest(width=screen.width):
                browser.open(report(CAPTURE), screen, scripts=False)
                self.assertRegex(browser.one(".answer").text,
                                 r"^Fix this first: copies through pageable memory \(200 uploads of 48.*saves 1\.\d\d s \(")
                self.assertTrue(browser.starts_on_screen(browser.one("#cure")))
                self.assertEqual(browser.all("#step"), [])
                self.assertRegex(browser.one(".finding").text, r"(?s)Seen.*GB/s.*Cure.*pin_memory")

    def test_a_slice_of_the_timeline_gives_its_times_to_a_mouse_and_to_a_finger(self) -> None:
        slices = read_csv(CAPTURE / "timeline.csv")
        middle = len(slices) // 2
        for screen in DESKTOP, PHONE:
            with self.subTest(width=screen.width):
                browser.open(report(CAPTURE), screen)
                browser.point_at(browser.all("#timeline g")[middle])
                browser.wait_for(browser.one("#tip").is_displayed)
                self.assertIn(f"copies: {1000 * float(slices[middle]['copies_s']):#.3g} ms", browser.one("#tip").text)

    def test_the_tables_have_every_kernel_and_copy_and_the_longest_first(self) -> None:
        browser.open(report(CAPTURE), PHONE, scripts=False)
        kernels, rows = read_csv(CAPTURE / "kernels.csv"), browser.rows("#kernels table")
        self.assertCountEqual(browser.texts("#kernels code"), {kernel["kernel"] for kernel in kernels})
        self.assertEqual(sum(int(row[1]) for row in rows), sum(int(kernel["launches"]) for kernel in kernels))
        totals = [seconds(row[2]) for row in rows]
        self.assertEqual(totals, sorted(totals, reverse=True))
        self.assertAlmostEqual(sum(totals) / sum(float(kernel["total_s"]) for kernel in kernels), 1, delta=0.005)
        copies = browser.rows("#copies table")
        self.assertEqual(len(copies), len(read_csv(CAPTURE / "copies.csv")))
        self.assertRegex(" ".join(copies[0]), r"^197 uploads\spageable memory.* 48 MiB 1.93\ss 5.13 GB/s$")

    def test_the_saved_csv_holds_what_the_capture_holds(self) -> None:
        browser.open(report(CAPTURE), scripts=False)
        for name in "timeline", "kernels", "copies":
            with self.subTest(name):
                saved, recorded = read_csv(browser.save(browser.one(f"#{name} a.save"))), read_csv(CAPTURE / f"{name}.csv")
                self.assertCountEqual(saved, [{key: row.get(key, "0" if key == "peers_s" else "") for key in saved[0]} for row in recorded])
        self.assertEqual(read_csv(browser.save(browser.one("#findings a.save")))[0]["cause"], "pageable")

    def test_a_kernels_name_stays_text(self) -> None:
        name = 'x"><i id=odd>'
        copy = Path(shutil.copytree(CAPTURE, scratch / "odd-capture"))
        write_csv(copy / "kernels.csv", [row | {"kernel": name, "source": name} for row in read_csv(CAPTURE / "kernels.csv")])
        browser.open(report(copy))
        self.assertEqual(browser.all("#odd"), [])
        self.assertEqual(browser.texts("#kernels code"), [name])


ODD = '</script></svg></title>"\\><i id=odd>&amp;é'


@cache
def odd_steps() -> Path:
    copy = Path(shutil.copytree(STEPS, scratch / "odd-steps"))
    write_csv(copy / "shapes.csv", [row | {"kernel": ODD, "source": ODD} for row in read_csv(STEPS / "shapes.csv")])
    write_csv(copy / "sites.csv", [row | {"caller": row["caller"] and ODD} for row in read_csv(STEPS / "sites.csv")])
    write_csv(copy / "capture.csv", [row | {"value": ODD} if row["key"] == "label" else row for row in read_csv(STEPS / "capture.csv")])
    return copy


def first_finding(capture: Path) -> dict[str, str]:
    printed = subprocess.run([program, "diagnose", "--format", "csv", capture], capture_output=True, text=True, check=True)
    return next(csv.DictReader(printed.stdout.splitlines()))


def export(capture: Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run([program, "report", "--out", scratch / "trace.json", capture], capture_output=True, text=True)


def slices(capture: Path) -> list[dict[str, Any]]:
    """Each with the name of its row."""
    assert export(capture).returncode == 0
    events = json.loads((scratch / "trace.json").read_text())["traceEvents"]
    rows = {(event["pid"], event["tid"]): event["args"]["name"] for event in events if event["name"] == "thread_name"}
    return [event | {"row": rows[event["pid"], event["tid"]]} for event in events if event["ph"] != "M"]


class PyTorchSteps(unittest.TestCase):
    def test_the_first_screen_has_the_line_the_cure_and_the_gain(self) -> None:
        finding = first_finding(STEPS)
        for screen in DESKTOP, PHONE:
            with self.subTest(width=screen.width):
                browser.open(report(STEPS), screen, scripts=False)
                self.assertRegex(browser.one(".answer code").text, r"^sync\.py:\d+$")
                self.assertEqual(browser.one(".answer code").text, finding["caller"])
                self.assertAlmostEqual(seconds(browser.one(".answer > b").text) / float(finding["step_saving_s"]), 1, delta=0.005)
                self.assertIn(finding["cure"], browser.one("#cure").text)
                self.assertLessEqual(browser.box(browser.one("#cure"))["bottom"], screen.height)

    def test_the_step_and_its_gaps_are_those_of_the_events(self) -> None:
        events = slices(STEPS)
        step = next(event for event in events if event["row"] == "step")
        work = [event for event in events if event["row"].startswith("card") and 0 <= event["ts"] - step["ts"] <= step["dur"] + 1e-4]
        gaps = sorted((1e-6 * (b["ts"] - a["ts"] - a["dur"]) for a, b in zip(work, work[1:])), reverse=True)
        browser.open(report(STEPS), scripts=False)
        self.assertIn(f" {sum('kernel' in event['args'] for event in work[:-1])} kernels", browser.one("#step p").text)
        drawn = browser.evaluate("return document.querySelector('#strip path:not(:has(title))').getTotalLength()"
                                 " / document.querySelector('#strip svg').viewBox.baseVal.width")
        self.assertAlmostEqual(drawn, sum(gaps) / (1e-6 * step["dur"]), delta=0.005)
        self.assertEqual([browser.shows(gap) for gap in browser.all(".gap")[:2]], [True, False])
        for gap, length in zip(browser.all(".gap"), gaps):
            whole, *parts = browser.evaluate("return [...arguments[0].querySelectorAll('b')].map(b => b.textContent)", gap)
            self.assertAlmostEqual(seconds(whole) / length, 1, delta=0.006)
            self.assertAlmostEqual(sum(map(seconds, parts)) / length, 1, delta=0.05)
        self.assertIn(f"waiting for the card at {first_finding(STEPS)['caller']}", " ".join(browser.texts(".gap")))

    def test_a_program_with_no_step_is_drawn_whole(self) -> None:
        copy = Path(shutil.copytree(STEPS, scratch / "no-steps"))
        kinds, events = {row["site"]: row["kind"] for row in read_csv(STEPS / "sites.csv")}, read_csv(STEPS / "events.csv")
        events = events[:1 + [at for at, row in enumerate(events) if kinds[row["site"]] == "kernel"][2]]
        write_csv(copy / "events.csv", events)
        write_csv(copy / "capture.csv", [row | {"value": str(len(events))} if row["key"] == "events" else row for row in read_csv(STEPS / "capture.csv")])
        browser.open(report(copy), scripts=False)
        self.assertRegex(browser.one("#step p").text, r"^No step repeats\..* 3 kernels")

    def test_a_gap_is_chosen_by_keyboard_mouse_and_finger(self) -> None:
        for screen in DESKTOP, PHONE:
            with self.subTest(width=screen.width):
                browser.open(report(STEPS), screen)
                gaps, mark = browser.all(".gap"), browser.one("#mark")
                browser.one("#zoom").send_keys(Keys.RIGHT * 3)
                self.assertAlmostEqual(browser.box(browser.one("#strip svg"))["width"] / browser.box(browser.one("#strip"))["width"], 8, delta=0.01)
                browser.one("#gap").send_keys(Keys.DOWN)
                self.assertEqual([browser.shows(gap) for gap in gaps[:2]], [False, True])
                self.assertEqual(mark.get_dom_attribute("x"), gaps[1].get_dom_attribute("data-x"))
                browser.evaluate("arguments[0].scrollIntoView({block: 'center'})", mark)
                box = browser.box(mark)
                browser.evaluate("choose(0)")
                browser.press(box["x"] + box["width"] / 2, box["y"] + box["height"] * 5 / 8)
                browser.wait_for(lambda: browser.shows(gaps[1]))
                self.assertEqual(browser.one("#gap").get_property("selectedIndex"), 1)

    def test_a_kernels_bar_gives_its_name_and_line(self) -> None:
        for screen in DESKTOP, PHONE:
            with self.subTest(width=screen.width):
                browser.open(report(STEPS), screen)
                browser.one("#zoom").send_keys(Keys.RIGHT * 4)
                x, y, title = browser.evaluate(
                    "strip.scrollIntoView({block: 'center'}); strip.scrollLeft = 0; const box = strip.getBoundingClientRect();"
                    "for (let x = Math.ceil(box.left); x < box.right; x++) {"
                    " const y = box.top + box.height / 8, [a, b, c] = [-1, 0, 1].map(off => document.elementFromPoint(x + off, y));"
                    " if (b.tagName == 'path' && a == b && b == c) return [x, y, b.textContent]; }")
                browser.press(x, y)
                browser.wait_for(lambda: browser.texts("#pointed") == [title])
                self.assertRegex(title, r"\) at sync\.py:\d+: \d+ times?, for")

    def test_kernels_are_sorted_and_filtered(self) -> None:
        def shown() -> list[list[str]]:
            return [row for row, element in zip(browser.rows("#kernels table"), browser.all("#kernels tbody tr")) if browser.shows(element)]

        for screen in DESKTOP, PHONE:
            with self.subTest(width=screen.width):
                browser.open(report(STEPS), screen)
                rows = shown()
                self.assertEqual(len({tuple(row[:2]) for row in rows}), len(browser.all("#kernels tbody tr")))
                for column, key, down in (2, int, True), (2, int, False), (3, seconds, True), (0, str.lower, False):
                    browser.all("#kernels th button")[column].send_keys(Keys.ENTER)
                    self.assertEqual([row[column] for row in shown()], sorted((row[column] for row in rows), key=key, reverse=down))
                line = first_finding(STEPS)["caller"]
                browser.one("#filter").send_keys(line.upper())
                self.assertCountEqual(shown(), [row for row in rows if row[1] == line])
                self.assertTrue(0 < len(shown()) < len(rows))

    def test_a_long_table_unfolds(self) -> None:
        copy = Path(shutil.copytree(CAPTURE, scratch / "many-kernels"))
        kernels = read_csv(CAPTURE / "kernels.csv")
        write_csv(copy / "kernels.csv", [row | {"kernel": f"own_{at}"} for at, row in enumerate(kernels)])
        browser.open(report(copy), PHONE)
        self.assertEqual(browser.one("#matches").text, f"12 of {len(kernels)} rows")
        browser.one("#more").click()
        self.assertEqual(sum(map(browser.shows, browser.all("#kernels tbody tr"))), len(kernels))

    def test_the_full_name_is_copied(self) -> None:
        names = {row["kernel"] for row in read_csv(STEPS / "shapes.csv")}
        for at, screen in enumerate((DESKTOP, PHONE)):
            with self.subTest(width=screen.width):
                browser.open(report(STEPS), screen)
                row = browser.all("#kernels tbody tr")[at]
                for part in "summary", "button":
                    row.find_element("css selector", part).click()
                name = row.find_element("css selector", "code").get_property("textContent")
                browser.one("#filter").send_keys(Keys.CONTROL, "v")
                self.assertEqual(browser.one("#filter").get_property("value"), name)
                self.assertIn(name, names)

    def test_it_says_what_was_measured_and_when(self) -> None:
        copy = Path(shutil.copytree(STEPS, scratch / "dated"))
        write_csv(copy / "capture.csv", [row for row in read_csv(STEPS / "capture.csv") if row["key"] != "started"]
                  + [{"key": "started", "value": "2026-03-04T05:06:07Z"}])
        for capture, when, has_events in (copy, "ran on 4 March 2026, 05:06 UTC", True), (CAPTURE, "does not say when", False):
            browser.open(report(capture), PHONE, scripts=False)
            facts = {name: text for name, text in zip(browser.texts("#basis dt"), browser.texts("#basis dd"))}
            self.assertIn(when, facts["When"])
            self.assertIn("single launches", facts["Measured" if has_events else "Not measured"])
            self.assertRegex(facts["Ranges"], r"in the range for \d+ of \d+")

    def test_names_and_lines_stay_text(self) -> None:
        browser.complaints()
        browser.open(report(odd_steps()))
        self.assertEqual((browser.all("#odd"), browser.complaints()), ([], []))
        for part in "h1", ".answer", "#strip title", ".gap", "#kernels code", "#kernels .line":
            self.assertIn(ODD, browser.texts(part)[0])


class Trace(unittest.TestCase):
    def test_it_has_every_event_with_its_time_line_and_full_name(self) -> None:
        sites = {row["site"]: row for row in read_csv(STEPS / "sites.csv")}
        names = {row["shape"]: row["kernel"] for row in read_csv(STEPS / "shapes.csv")}
        recorded = Counter((int(row["start_ns"]), 0 if site["kind"] == "sample" else int(row["duration_ns"]), site["caller"], names.get(site["shape"]))
                           for row in read_csv(STEPS / "events.csv") if (site := sites[row["site"]])["kind"] != "weight")
        self.assertEqual(Counter((round(1000 * event["ts"]), round(1000 * event.get("dur", 0)), event["args"]["line"], event["args"].get("kernel"))
                                 for event in slices(STEPS) if event["pid"] > 1), recorded)

    def test_a_finding_is_in_it_and_on_the_events_of_its_line(self) -> None:
        finding, events = first_finding(STEPS), slices(STEPS)
        first = next(event for event in events if event["row"] == "finding")
        self.assertEqual((first["args"]["cure"], first["args"]["line"]), (finding["cure"], finding["caller"]))
        self.assertEqual({event["args"]["line"] for event in events if "1 sync" in event["args"].get("findings at this line", "")},
                         {finding["caller"]})

    def test_work_that_overlaps_in_a_stream_gets_rows_of_its_own(self) -> None:
        copy = Path(shutil.copytree(STEPS, scratch / "overlapping"))
        write_csv(copy / "events.csv", [row | {"duration_ns": str(int(row["duration_ns"]) + 50000)} for row in read_csv(STEPS / "events.csv")])
        ends: dict[int, float] = {}
        for event in slices(copy):
            self.assertGreaterEqual(event["ts"] + 1e-4, ends.get(event["tid"], 0))
            ends[event["tid"]] = event["ts"] + event.get("dur", 0)

    def test_a_stretch_that_was_left_out_is_marked(self) -> None:
        copy = Path(shutil.copytree(STEPS, scratch / "thinned"))
        events, site = read_csv(STEPS / "events.csv"), next(row["site"] for row in read_csv(STEPS / "sites.csv") if row["kind"] == "weight")
        for at, weight in (-40, "0"), (-20, "2"):
            events[at] |= {"site": site, "duration_ns": "0", "weight": weight}
        write_csv(copy / "events.csv", events)
        start, end = (int(events[at]["start_ns"]) for at in (-40, -20))
        self.assertEqual([(round(1000 * event["ts"]), round(1000 * event["dur"])) for event in slices(copy) if "left out" in event["name"]],
                         [(start, end - start)])

    def test_names_and_lines_stay_text(self) -> None:
        self.assertEqual({(event["args"]["kernel"], event["args"]["line"]) for event in slices(odd_steps()) if "kernel" in event["args"]}, {(ODD, ODD)})

    def test_what_has_no_events_is_refused_and_the_last_trace_stays(self) -> None:
        export(STEPS)
        before = (scratch / "trace.json").read_bytes()
        for source, status, words in (CAPTURE, 1, "has no events"), (H100, 2, "only a capture"):
            refused = export(source)
            self.assertEqual(refused.returncode, status)
            self.assertIn(words, refused.stderr)
        self.assertEqual((scratch / "trace.json").read_bytes(), before)


class WholePage(unittest.TestCase):
    def test_nothing_is_wider_than_a_phone_or_the_paper(self) -> None:
        for name, page in every_page().items():
            for screen in PHONE, PAPER:
                with self.subTest(name, medium=screen.medium):
                    browser.open(page, screen)
                    if screen is PHONE:
                        browser.unfold()
                    self.assertLessEqual(browser.evaluate("return document.documentElement.scrollWidth"), screen.width)
                    self.assertEqual(browser.evaluate(
                        "return [...document.querySelectorAll('.wide')].filter(e => e.checkVisibility()"
                        " && e.scrollWidth > e.clientWidth + 1).map(e => e.textContent.slice(0, 80))"), [])

    def test_it_loads_nothing_and_its_script_does_not_fail(self) -> None:
        for name, page in every_page().items():
            with self.subTest(name):
                browser.complaints()
                browser.open(page)
                browser.point_at(browser.one("h1"))
                self.assertEqual(browser.complaints(), [])

    def test_every_figure_is_drawn_and_told_in_words(self) -> None:
        browser.open(report(*SHIPPED))
        figures = browser.all("figure")
        self.assertEqual(len(figures), len(browser.all(".experiment")) + 1)
        for figure in figures:
            self.assertRegex(figure.accessible_name, r"hart of .* On H100.*\d")
            self.assertGreater(figure.size["height"], 100)

    def test_no_text_leaves_its_figure_in_this_machines_fonts(self) -> None:
        for name in "one card", "two cards", "quick":
            with self.subTest(name):
                browser.open(every_page()[name])
                self.assertEqual(browser.evaluate(
                    "return [...document.querySelectorAll('figure text')].filter(text => {"
                    " const box = text.getBoundingClientRect(), page = text.closest('figure').getBoundingClientRect();"
                    " return box.left < page.left - 1 || box.right > page.right + 1; }).map(text => text.textContent)"), [])

    def test_no_text_of_a_figure_covers_another(self) -> None:
        for name in "one card", "two cards", "quick":
            with self.subTest(name):
                browser.open(every_page()[name])
                # A text's box is taller than its letters.
                self.assertEqual(browser.evaluate(
                    "return [...document.querySelectorAll('figure')].flatMap(figure => {"
                    " const texts = [...figure.querySelectorAll('text')].map(text => [text.textContent, text.getBoundingClientRect()]);"
                    " return texts.flatMap(([one, a], at) => texts.slice(0, at).filter(([, b]) => a.left < b.right"
                    " && b.left < a.right && a.top + 4 < b.bottom && b.top + 4 < a.bottom).map(([other]) => [one, other])); })"), [])

    def test_a_label_with_markup_stays_text(self) -> None:
        label = "</svg></title><i id=odd>&amp;'"
        browser.open(report(edited(H100, "label", label) / "stride.csv", H200 / "stride.csv"))
        self.assertEqual(browser.all("#odd"), [])
        self.assertEqual(browser.one("h1").text, f"{label} and H200")
        self.assertIn(label, browser.texts("#stride svg text"))


if __name__ == "__main__":
    program = str(Path(sys.argv.pop(1)).resolve())
    unittest.main(verbosity=2)
