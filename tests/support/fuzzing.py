"""Mutates samples of our own, and feeds them to the readers. A refusal is fine, and any other exception is a fault."""

import random
import re
from contextlib import suppress
from pathlib import Path

from autoclaude.errors import AutoClaudeError
from autoclaude.patterns.lessons import check_pattern
from autoclaude.project.modules import find_modules
from autoclaude.project.settings import Settings
from autoclaude.syntax.outline import members
from autoclaude.syntax.parsing import parse
from autoclaude.translate.contract import Inputs, Unit
from autoclaude.translate.translator import Translator
from support.porting import write_files

PROGRAMS = sorted((Path(__file__).parents[1] / "programs" / "ladder").rglob("*.cs"))
PATTERNS = [
    ("Log.Info($x)", 'log::info!("{}", $x)'),
    ("$list.Where($p => $body).Count()", "$list.iter().filter(|$p| $body).count()"),
    ("new Point($$$parts) { X = $x }", "Point::new($$$parts).with_x($x)"),
    ("if ($a == null) throw new ArgumentNullException($$$rest);", "let _ = $a;"),
    ("$table[$key] ??= (int)$value", "$table.entry($key).or_insert($value as i32)"),
]
PROJECT_FILES = {
    "All.sln": 'Project("{FAE04EC0}") = "App", "App\\App.csproj", "{1}"\r\nEndProject\r\n',
    "All.slnx": '<Solution><Folder Name="/src/"><Project Path="Old/Old.csproj" /></Folder></Solution>',
    "Directory.Build.props": """<Project><PropertyGroup><Base>A;B</Base>
        <DefineConstants Condition="'$(Configuration)' == 'Debug' and !Exists('x')">$(Base);C</DefineConstants>
        </PropertyGroup><Import Project="$(MSBuildThisFileDirectory)more.props" /></Project>""",
    "App/App.csproj": """<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><OutputType>Exe</OutputType>
        <TargetFrameworks>net8.0;netstandard2.1</TargetFrameworks></PropertyGroup><ItemGroup>
        <Compile Remove="Skip/**/*.cs" /><Compile Include="..\\Old\\B.cs" Link="B.cs" />
        <None Update="*.txt" CopyToOutputDirectory="Always" /><ProjectReference Include="..\\Old\\Old.csproj" />
        </ItemGroup></Project>""",
    "Old/Old.csproj": """<Project xmlns="http://schemas.microsoft.com/developer/msbuild/2003"><Choose>
        <When Condition="$(Version) &gt; 1.5"><ItemGroup><Compile Include="B.cs" /></ItemGroup></When></Choose>
        <PropertyGroup><TargetFrameworkVersion>v4.7.2</TargetFrameworkVersion></PropertyGroup></Project>""",
    "Game/Game.asmdef": '{"name": "Game", "references": ["App", "GUID:12"], "defineConstraints": ["A"]}',
}
_PIECE = re.compile(rb"\w+|\s+|.", re.DOTALL)
_STRANGE = [
    *(
        text.encode()
        for text in ("{", "}", "(", ")", "[", "<", ">", '"', "'", '$"{', '"""', "/*", "//", "\\", "$", "$$$")
    ),
    *(
        text.encode()
        for text in ("\n#if A\n", "\n#else\n", "\n#endif\n", "$(", "**", "..", "é", "😀", "\u2028", "&#0;")
    ),
    *(b"\0", b"\xff", b"\xef\xbb\xbf", b"\r", b"null", b"[]", b"9" * 40),
]


def mutated(sample, chance):
    pieces = _PIECE.findall(sample)
    for _ in range(chance.randint(1, 4)):
        at, length = chance.randrange(len(pieces) + 1), chance.choice((1, 1, 1, 3, 20))
        other = chance.randrange(len(pieces) + 1)
        pieces[at : at + length] = chance.choice(
            [
                [],
                pieces[other : other + length],
                pieces[at : at + length] * chance.choice((2, 2, 200)),
                [chance.choice(_STRANGE)] * chance.choice((1, 1, 1, 400)) + pieces[at : at + length],
            ]
        )
    return b"".join(pieces[: chance.randrange(len(pieces) + 1)] if chance.random() < 0.1 else pieces)


def read_csharp(seed, folder):
    chance = random.Random(seed)
    with suppress(AutoClaudeError):
        parsed = parse(mutated(chance.choice(PROGRAMS).read_bytes(), chance))
        outline = members(parsed)
        assert all(member.fingerprint.exact for member in outline)
        drafts = Translator(Inputs([Unit("Sample.cs", parsed, "sample", ())])).drafts("Sample.cs")
        assert [draft.member.name for draft in drafts] == [member.name for member in outline]


def read_pattern(seed, folder):
    chance = random.Random(seed)
    sides = list(chance.choice(PATTERNS))
    side = chance.randrange(2)
    sides[side] = mutated(sides[side].encode(), chance).decode(errors="surrogateescape")
    with suppress(AutoClaudeError):
        check_pattern(*sides)


def read_projects(seed, folder):
    chance = random.Random(seed)
    name = chance.choice(list(PROJECT_FILES))
    sources = dict.fromkeys(("App/A.cs", "Old/B.cs", "Game/C.cs"), "class A {}")
    write_files(folder, {**sources, **PROJECT_FILES, name: mutated(PROJECT_FILES[name].encode(), chance)})
    with suppress(AutoClaudeError):
        files = [file for module in find_modules([folder], Settings()).all for file in module.files]
        assert len(files) == len(set(files))


READERS = {"csharp": read_csharp, "patterns": read_pattern, "projects": read_projects}
