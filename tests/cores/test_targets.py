"""`--device` and `--mhz`: what they change, what the folder says of them, and what is refused."""

import pytest
import yaml

import pairsmith
from pairsmith.cores import catalog
from pairsmith.devices import PARTS, find_part
from pairsmith.text import microseconds

QUICK = {"effort": 0, "terms": 1, "lanes": 1, "operands": 2, "dsps": 6, "forwarding": 0}


@pytest.mark.parametrize(
    ("text", "name", "code"),
    [
        (" XC7A35T ", "xc7a35t", "xc7a35tcsg324-1"),
        ("xc7z020clg484-2", "xc7z020", "xc7z020clg484-2"),
        ("XCVU9P-FLGB2104-2L-E", "xcvu9p", "xcvu9p-flgb2104-2L-e"),
        ("XC7A35T-1CPG236C", "xc7a35t", "xc7a35tcpg236-1"),
        ("XCVU9P-L2FLGA2104E", "xcvu9p", "xcvu9p-flga2104-2L-e"),
        ("LFE5UM-85F-8BG756C", "LFE5U-85F", "LFE5UM-85F-8BG756C"),
        ("85k", "LFE5U-85F", "LFE5U-85F-6BG381C"),
        ("lfe5u-45f-8", "LFE5U-45F", "LFE5U-45F-8BG381C"),
    ],
)
def test_a_part_may_be_typed_as_its_vendor_does(text, name, code):
    assert (find_part(text).name, find_part(text).code) == (name, code)


@pytest.mark.parametrize(
    ("device", "arch"),
    [("xc7a35t", "small"), ("xc7z020", "medium"), ("LFE5U-85F", "medium"), ("xc7k325t", "large")],
)
def test_a_part_chooses_the_size(device, arch):
    assert catalog.core_options(pairsmith.load_curve("bn254"), device=device).arch == arch


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("build", "bn254", "--device", "xc7a36t"), "did you mean 'xc7a35t'?"),
        (("build", "bn254", "--mhz", 400), "the most that this design can do is --mhz 255"),
        (("build", "bn254", "--mhz", 200, "--device", "85k"), "--mhz 125"),
        (("build", "bn254", "--mhz", "nan"), "--mhz must be a number from 1 up"),
        (("build", "bn254", "--mhz", 100, "--set", "depth=5"), "give only one"),
        (("build", "bn258", "--arch", "hmm", "--device", "25k"), "LFE5U-45F would hold it"),
        (("multiplier", "eta2-239", "--mhz", 900), "cannot be met"),
    ],
)
def test_refusals(arguments, cause, command, tmp_path):
    assert cause in command(*arguments, "-o", tmp_path / "core").refusal()
    assert not (tmp_path / "core").exists()


@pytest.mark.parametrize("device", ["xc7a100t", "xczu3eg", "LFE5U-45F"])
def test_a_core_for_each_family_verifies_and_its_folder_names_the_target(device, curve_file, tmp_path):
    manifest = pairsmith.build(
        curve_file("bn-toy"), tmp_path, settings=QUICK, checks="none", device=device, mhz=80
    )
    assert (manifest.device, manifest.mhz, manifest.estimate.family) == (
        device,
        80,
        PARTS[device].family.name,
    )
    assert manifest.estimate.period_ps <= 12_500
    assert f"--device {device} --mhz 80" in manifest.command
    assert "-period 12.500 " in (tmp_path / f"{manifest.top}.xdc").read_text()
    datasheet = (tmp_path / "datasheet.md").read_text("utf-8")
    assert f"{device} at 80 MHz" in datasheet
    assert f"{microseconds(manifest.latency / 80)} for a result" in datasheet
    assert "synth" in yaml.safe_load((tmp_path / f"{manifest.top}.core").read_text())["targets"]
    assert (
        pairsmith.verify(tmp_path, simulator="icarus", seed=1, count=1, quick=True).latency
        == manifest.latency
    )


def test_the_estimate_counts_the_bus(curve_file, tmp_path):
    stream, lite = (
        pairsmith.build(curve_file("bn-toy"), tmp_path, settings=QUICK, checks="none", bus=bus)
        for bus in ("stream", "axi-lite")
    )
    assert lite.estimate.ffs > stream.estimate.ffs + lite.data_bits


def test_a_slower_clock_takes_fewer_cycles(tmp_path):
    slow, fast = (
        pairsmith.multiplier("bn254", tmp_path, settings={"dsps": 48}, mhz=mhz) for mhz in (100, 200)
    )
    assert slow.latency < fast.latency
    assert fast.estimate.period_ps <= 5000 < slow.estimate.period_ps <= 10_000


def test_the_list_has_the_parts(command):
    assert all(name in command("list").out for name in ("xc7a35t", "xcvu9p", "LFE5U-85F"))


@pytest.mark.parametrize("option", ["mhz", "bus_mhz"])
@pytest.mark.parametrize(
    ("given", "shown"),
    [
        ("100", "'100'"),
        (True, "True"),
        ([100], "[100]"),
        pytest.param(10**400, "100", id="huge"),
        (0.5, "0.5"),
    ],
)
def test_a_clock_from_python_must_be_a_number_in_range(option, given, shown, tmp_path):
    with pytest.raises(
        pairsmith.InputError, match=f"^--{option.replace('_', '-')} must be a number"
    ) as refusal:
        pairsmith.build("bn254", tmp_path / "core", bus="axi-lite", **{option: given})
    assert f", not {shown}" in str(refusal.value)
