"""The README's commands and code, run in order in one folder, with Thalweg installed.

Each ```sh block is a script and each ```c block a whole program. A block is passed over if the line
before it is <!-- not run: the reason -->.
"""

import re

from installed import InstalledCase
from support import ROOT

BLOCK = re.compile(r"^(<!-- not run: .+ -->\n+)?```(\w*)\n((?s:.*?))^```$", re.MULTILINE)
COMPILE_AND_RUN = ("gcc -std=c11 -Wall -Wextra -Werror -x c - -o example "
                   "$(pkg-config --cflags --libs thalweg-bake) && ./example")


def blocks(text):
    """The (language, code) of each block that is to be run."""
    return [(language, code) for excuse, language, code in BLOCK.findall(text)
            if language in ("sh", "c") and not excuse]


class Readme(InstalledCase):
    def test_only_a_reason_excuses_a_block(self):
        text = ("```sh\na\n```\n<!-- not run: why -->\n```sh\nb\n```\n```json\nc\n```\n"
                "<!-- not run -->\n```c\nd\n```\n")
        self.assertEqual(blocks(text), [("sh", "a\n"), ("c", "d\n")])

    def test_every_block_runs(self):
        found = blocks((ROOT / "README.md").read_text())
        self.assertEqual({language for language, _ in found}, {"sh", "c"})
        for language, code in found:
            script, source = (code, "") if language == "sh" else (COMPILE_AND_RUN, code)
            print(self.prefix.run("bash", "-euo", "pipefail", "-c", script, input=source,
                                  cwd=self.folder))
