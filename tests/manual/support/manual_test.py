"""The lit format that runs the manual's examples, page by page, and checks its links.

docs/internals/testing.md has the rules.
"""
import re
import shlex
import shutil
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

import lit.formats
import lit.Test
from links import broken_links

ROOT = Path(__file__).resolve().parents[3]
PAGES = {str(page.relative_to(ROOT)).removeprefix("docs/").replace("/", "-"): page
         for page in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])}
LINKS = "links"
FRAGMENTS = "fragments.cpp"
END = "-- exit status "
HANG_SECONDS = 600


@dataclass
class Command:
    line: str
    shown: list = field(default_factory=list)

    def accepts(self, output, status):
        pattern = "".join(r"(?:.*\n)*?" if line.strip() == "..." else
                          ".*".join(map(re.escape, line.rstrip().split("..."))) + r" *\n"
                          for line in self.shown)
        return (status != 0) == self.line.endswith("# fails") and (
            not self.shown or re.fullmatch(pattern, output))


def blocks_of(page):
    found = re.findall(r"^```(.*)\n((?:.*\n)*?)```$", page.read_text("utf-8"), re.MULTILINE)
    return [(info.split(), text) for info, text in found]


def values_of(key, words):
    return [word.split("=")[1] for word in words if word.startswith(key + "=")]


def commands_of(text):
    commands = []
    for line in re.sub(r"\\\n", "", text).splitlines():
        if line.startswith("$ "):
            commands.append(Command(line[2:]))
        else:
            commands[-1].shown.append(line)
    return commands


def as_shell(command):
    return f"{{ {command.line}\n}} </dev/null; echo \"{END}$?\"\n"


def session_of(page, folder):
    """One shell runs the whole page, so `cd` and `export` last and a file may be rewritten."""
    script, commands = "", []
    for words, text in blocks_of(page):
        if "test" in words:
            commands += commands_of(text)
            script += "".join(map(as_shell, commands_of(text)))
        elif name := re.match(r"(?://|#|!) ([\w.-]+\.\w+|Makefile)\n", text):
            script += f"printf %s {shlex.quote(text)} > {name[1]}\n"
    for name in ("examples", "scripts"):
        (folder / name).symlink_to(ROOT / name)
    return script, commands


def session_of_fragments(folder):
    for page in PAGES.values():
        for words, text in blocks_of(page):
            for name in values_of("fragment", words):
                (folder / f"{name}.inc").write_text(text, "utf-8")
    source = shlex.quote(str(ROOT / "tests" / "manual" / FRAGMENTS))
    support = shlex.quote(str(ROOT / "tests" / "e2e" / "support"))
    command = Command(f"sheaf++ -fsycl -Wall -Werror -I . -I {support} {source} && ./a.out")
    return as_shell(command), [command]


def judge(commands, transcript):
    parts = re.split(re.escape(END) + r"(\d+)\n", transcript)
    for command, output, status in zip(commands, parts[::2], parts[1::2]):
        if not command.accepts(output, int(status)):
            shown = "\n".join(command.shown)
            return f"$ {command.line}\n{output}{END}{status}\nThe manual shows:\n{shown}\n"
    return None if len(parts) == 2 * len(commands) + 1 else f"The shell ended early:\n{transcript}"


def check_links():
    broken = [f"{page.relative_to(ROOT)}: broken link: {link}\n"
              for page in PAGES.values() for link in broken_links(page)]
    return lit.Test.Result(lit.Test.FAIL if broken else lit.Test.PASS, "".join(broken))


class ManualTest(lit.formats.TestFormat):
    def getTestsInDirectory(self, suite, path, lit_config, config):
        names = [name for name, page in PAGES.items()
                 if any("test" in words for words, _ in blocks_of(page))]
        return [lit.Test.Test(suite, (*path, name), config) for name in [*names, FRAGMENTS, LINKS]]

    def execute(self, test, lit_config):
        if test.path_in_suite[-1] == LINKS:
            return check_links()
        folder = Path(test.getExecPath() + ".d")
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        page = PAGES.get(test.path_in_suite[-1])
        script, commands = session_of(page, folder) if page else session_of_fragments(folder)

        environment = {**test.config.environment, "PREFIX": test.suite.exec_root + "/.."}
        for words, _ in blocks_of(page) if page else []:
            for program in values_of("needs", words):
                if program in test.config.forbidden_programs:
                    return lit.Test.Result(lit.Test.UNSUPPORTED, f"{program} may not run here")
                if not shutil.which(program, path=environment["PATH"]):
                    return lit.Test.Result(lit.Test.UNSUPPORTED, f"{program} is not installed")
        done = subprocess.run(["bash", "-o", "pipefail", "-c", script], cwd=folder, env=environment,
                              timeout=HANG_SECONDS, encoding="utf-8", errors="replace",
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        problem = judge(commands, done.stdout)
        return lit.Test.Result(lit.Test.FAIL if problem else lit.Test.PASS, problem or "")
