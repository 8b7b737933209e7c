import os
from pathlib import Path

import pytest

from soi_verified import InputError
from soi_verified.files.streams import check_outputs, replacing, write_text


def test_an_open_log_is_appended_to(tmp_path):
    (log := tmp_path / "log").write_text("earlier\n")
    with log.open("a") as file:
        (link := tmp_path / "stdout").symlink_to(f"/dev/fd/{file.fileno()}")
        write_text(link, ["later\n"])
    assert log.read_text() == "earlier\nlater\n"


@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_replaced_file_keeps_its_mode(tmp_path, mode):
    (path := tmp_path / "out").touch()
    path.chmod(mode)
    write_text(path, ["new"])
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", mode)


def test_a_failed_write_names_its_file_and_loses_nothing(tmp_path):
    (path := tmp_path / "out").write_text("old")
    with pytest.raises(OSError, match=r"No space.*out'$"), replacing(path) as scratch:
        scratch.write_text("half")
        raise OSError(28, "No space left on device")
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "old"


def test_an_input_under_another_name_is_not_written_over(tmp_path):
    (tmp_path / "in").touch()
    os.link(tmp_path / "in", tmp_path / "out")
    with pytest.raises(InputError, match="already"):
        check_outputs([tmp_path / "out"], [tmp_path / "in"])
    with pytest.raises(InputError, match="only one"):
        check_outputs([], [Path("-"), Path("-")])
