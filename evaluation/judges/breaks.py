"""Find, by text alone, the hunks of real commits that keep a call working after its function changed."""
import random, re, subprocess
from collections import defaultdict, namedtuple
from functools import lru_cache

Language = namedtuple("Language", "endings prose declaration")
# `required` and `positional` hold the names of parameters; `names` also holds those that only a keyword can fill.
Signature = namedtuple("Signature", "required positional names takes_more takes_keywords")
Call = namedtuple("Call", "line receiver arguments text")

COMMENT, DOUBLE, SINGLE = r"//[^\n]*|/\*.*?\*/", r'"(?:\\.|[^"\\])*"', r"'(?:\\.|[^'\\\n])*'"
GENERICS = r"(?:<[^;{}()]*?>)?"
METHOD = (r"^[ \t]*(?!.*\b(?:return|new|throw|else|await|yield|assert)\b[^(\n]*\()(?:\w[\w<>\[\],.?* ]*[\w>\]?*] (\w+)" + GENERICS +
          r"|([A-Z]\w*)(?=\([^;{}()]*\)\s*(?:[{:]|throws)))\(")
LANGUAGES = {
    "python": Language((".py",), rf"""#[^\n]*|"{{3}}.*?"{{3}}|'{{3}}.*?'{{3}}|{DOUBLE}|{SINGLE}""", r"\bdef (\w+)\("),
    "typescript": Language((".ts", ".tsx", ".js"), rf"""{COMMENT}|"(?:\\.|[^"\\\n])*"|{SINGLE}|`(?:\\.|[^`\\])*`""",
                           rf"(?:\bfunction\*? (\w+){GENERICS}|\bconst (\w+) = (?:async )?{GENERICS}(?=\([^;()]*\)\s*(?::|=>))"
                           rf"|^[ \t]+(?:(?:public|private|protected|static|async|override) )*#?(\w+){GENERICS}(?=\([^;()]*\)(?::| \{{)))\("),
    "go": Language((".go",), rf"{COMMENT}|{DOUBLE}|{SINGLE}|`[^`]*`",
                   r"^(?:func (?:\([^)]*\) )?(\w+)(?:\[.*?\])?|\t(?!func\b)(\w+)(?=\([^()]*\) [\w(*\[]|\([^()]*\w [\w*\[][^()]*\)$))\("),
    "rust": Language((".rs",), rf"""{COMMENT}|\br(#*)".*?"\1|{DOUBLE}|'(?:\\.|[^'\\])'""", r"\bfn (\w+)(?:<[^{;]*?>)?\("),
    "java": Language((".java",), rf"{COMMENT}|{DOUBLE}|{SINGLE}", METHOD),
    "csharp": Language((".cs",), rf'{COMMENT}|"{{3}}.*?"{{3}}|@"(?:""|[^"])*"|{DOUBLE}|{SINGLE}', METHOD),
}
BRACKET = re.compile(r"[()\[\]{},]")
MOST_FILES, MOST_HUNK_LINES = 30, 6


def git(repo, *args, stdin=""):
    done = subprocess.run(["git", "-C", repo, *args], input=stdin.encode(errors="surrogateescape"), capture_output=True)
    if done.returncode != 0 and (args[0], done.returncode) != ("grep", 1):
        raise SystemExit(f"git {args[0]} failed in {repo}: {done.stderr.decode(errors='replace')}")
    return done.stdout.decode(errors="surrogateescape")


def planted_text(old, new, hunk):
    """The new text with one hunk undone. A hunk is its old and new rows, from 0, as two half-open ranges."""
    old, new = old.split("\n"), new.split("\n")
    new[hunk[2]:hunk[3]] = old[hunk[0]:hunk[1]]
    return "\n".join(new)


def code(text, language):
    """The text without its comments, and with a 0 for each string. Lines keep their numbers."""
    blank = lambda found: ("" if found[0][0] in "/#" else "0") + "\n" * found[0].count("\n")
    return re.sub(LANGUAGES[language].prose, blank, text, flags=re.S)


def listed(text, start):
    """The items of the bracketed list whose inside begins at `start`, and its end."""
    depth, items = 0, [""]
    for mark in BRACKET.finditer(text, start):
        items[-1] += text[start:mark.start()]
        start = mark.end()
        depth += (mark[0] in "([{") - (mark[0] in ")]}")
        if depth < 0:
            break
        inside_generics = len(re.findall(r"[\w:]<(?![<=-])", items[-1])) > len(re.findall(r"(?<![-= ])>", items[-1]))
        inside_closure = re.fullmatch(r"\s*(?:(?:move )?\|[^|]*|(?:\w+=)?lambda [^:]*)", items[-1])
        if mark[0] == "," and depth == 0 and not inside_generics and not inside_closure:
            items.append("")
        else:
            items[-1] += mark[0]
    return [" ".join(item.split()) for item in items if item.strip()], start


def signature(parameters, language):
    if parameters and re.match(r"(?:&(?:'\w+ )?)?(?:mut )?(?:self|cls|this)\b", parameters[0]):
        parameters = parameters[1:]
    required, positional, names, takes_more, takes_keywords, by_keyword = [], [], [], False, False, False
    for index, parameter in enumerate(parameters):
        if parameter.startswith("**"):
            takes_keywords = True
        elif language == "python" and parameter[0] == "*" or "..." in parameter or parameter.startswith("params "):
            takes_more, by_keyword = parameter != "*", True
        elif parameter != "/":
            words = re.findall(r"\w+", parameter.split("=")[0]) or [index]
            name = {"python": words[0], "csharp": words[-1]}.get(language, index)
            names.append(name)
            positional += [] if by_keyword else [name]
            required += [] if language != "rust" and re.search(r"=(?!>)|^[\w ]+\?:", parameter) else [name]
    return Signature(tuple(required), tuple(positional), tuple(names), takes_more, takes_keywords)


def fits(call, declared, language):
    keyword = {"python": r"(\w+) ?=(?!=)", "csharp": r"(\w+):(?!:)"}.get(language, r"(?!)")
    keywords = {found[1] for argument in call.arguments if (found := re.match(keyword, argument))}
    count = len(call.arguments) - len(keywords)
    return ((count <= len(declared.positional) or declared.takes_more) and (keywords <= set(declared.names) or declared.takes_keywords)
            and set(declared.required) <= keywords | set(declared.positional[:count]))


@lru_cache(200)
def declarations(text, language):
    """{name: {where its parameters begin: signature}}. A constructor goes by the name of its class."""
    found = defaultdict(dict)
    for match in re.finditer(LANGUAGES[language].declaration, text, re.M):
        name = match[match.lastindex]
        if name in ("__init__", "constructor"):
            name = (re.findall(r"\bclass (\w+)", text[:match.start()]) or [name])[-1]
        if name not in ("if", "for", "while", "switch", "catch", "function", "super", "this"):
            found[name][match.end()] = signature(listed(text, match.end())[0], language)
    return dict(found)


def calls(text, name, language):
    declared = declarations(text, language).get(name, {})
    for match in re.finditer(rf"{name}(?:::)?{GENERICS}\(", text):
        before = text[text.rfind("\n", 0, match.start()) + 1:match.start()]
        if match.end() not in declared and not re.search(r"(?:\w|\bclass )$", before):
            arguments, end = listed(text, match.end())
            yield Call(text.count("\n", 0, match.start()) + 1, re.search(r"[\w.:]*$", before)[0], arguments, text[match.start():end])


def hunks(repo, commit, language):
    """{path: hunks} for the files that the commit edits in place."""
    patterns = [f"*{ending}" for ending in LANGUAGES[language].endings]
    diff = git(repo, "diff-tree", "-r", "-p", "-U0", "--diff-filter=M", f"{commit}~", commit, "--", *patterns)
    rows = lambda start, count: [int(start) - (count != "0"), int(start) - (count != "0") + int(count or 1)]
    return {path[1]: [rows(*at[:2]) + rows(*at[2:]) for at in re.findall(r"\n@@ -(\d+),?(\d*) \+(\d+),?(\d*) @@", file)]
            for file in diff.split("\ndiff --git ") if (path := re.search(r"^\+\+\+ b/(.*?)\t?$", file, re.M))}


def changed_functions(old, new, edits, language):
    """(old name, new name, old signature, new signature, the signatures that the old name still has)."""
    before, after = declarations(old, language), declarations(new, language)
    within = lambda text, places, start, end: any(start <= text.count("\n", 0, at) < end for at in places)
    for name, places in before.items():
        was, now = set(places.values()), set(after.get(name, {}).values())
        if len(was - now) == len(now - was) == 1:
            yield name, name, *(was - now), *(now - was), now
        elif not now and len(was) == 1:
            for hunk in (hunk for hunk in edits if within(old, places, *hunk[:2])):
                added = [other for other in after if other not in before and within(new, after[other], *hunk[2:])]
                if len(added) == 1:
                    yield name, added[0], *was, next(iter(after[added[0]].values())), now


def files_naming(repo, commit, name, language):
    found = git(repo, "grep", "-lwFz", name, commit, "--", *(f"*{ending}" for ending in LANGUAGES[language].endings))
    return (code(git(repo, "show", file), language) for file in found.split("\0") if file)


def broken_call(old, new, hunk, function, language):
    """The call that undoing the hunk breaks, if the hunk is a small, whole edit of calls."""
    name, new_name, was, now, left = function
    removed, added = "\n".join(old.split("\n")[hunk[0]:hunk[1]]), "\n".join(new.split("\n")[hunk[2]:hunk[3]])
    balance = lambda text: [text.count(a) - text.count(b) for a, b in ("()", "[]", "{}")]
    if balance(removed) != balance(added) or declarations(removed, language) or declarations(added, language):
        return None
    planted = planted_text(old, new, hunk)
    mended = [call for call in calls(new, new_name, language) if call.line <= hunk[3] and hunk[2] < call.line + call.text.count("\n")]
    for call in calls(planted, name, language) if mended else ():
        touched = call.line <= hunk[2] + hunk[1] - hunk[0] and hunk[2] < call.line + call.text.count("\n")
        spreads = any(re.search(r"^\*|^\.\.\.|\.\.\.$", argument) for argument in call.arguments)
        if (touched and not spreads and call.text in old and fits(call, was, language) and not any(fits(call, other, language) for other in left)
                and any(other.receiver == call.receiver and fits(other, now, language) for other in mended)):
            return call


def case_in(repo, commit, language):
    """One break that can be planted in the commit, chosen at random with the commit as the seed."""
    edits = hunks(repo, commit, language)
    if len(edits) > MOST_FILES or sum(map(len, edits.values())) < 2:
        return None
    texts = {path: [code(git(repo, "show", f"{side}:{path}"), language) for side in (f"{commit}~", commit)] for path in edits}
    functions = [(path, function) for path in edits for function in changed_functions(*texts[path], edits[path], language)]
    choices = [(declared_in, function, path, hunk) for declared_in, function in functions for path in edits if function[0] in texts[path][0]
               for hunk in edits[path] if max(hunk[1] - hunk[0], hunk[3] - hunk[2]) <= MOST_HUNK_LINES]
    random.Random(commit).shuffle(choices)
    for declared_in, function, path, hunk in choices:
        name, new_name, was, now, _ = function
        # JavaScript takes any number of arguments.
        if name == new_name and (path.endswith(".js") or declared_in.endswith(".js")):
            continue
        call = broken_call(*texts[path], hunk, function, language)
        if not call:
            continue
        rest = files_naming(repo, commit, name, language) if name != new_name or language in ("java", "csharp") else ()
        if name != new_name and any(re.search(rf"\b{name}\b", text) for text in rest):
            continue
        if any(fits(call, other, language) for text in rest for other in declarations(text, language).get(name, {}).values()):
            continue
        kind = "renamed" if name != new_name else "gains" if len(now.required) > len(was.required) else "loses"
        return {"commit": commit, "kind": kind, "name": name, "new_name": new_name, "declared_in": declared_in, "path": path, "line": call.line, "hunk": hunk}


def breaks(name, repo, language, commits):
    """A case for each commit that has one, newest first, and no two for the same function."""
    seen = set()
    for commit in git(repo, "rev-list", "--min-parents=1", "--max-parents=1", f"--max-count={commits}", "HEAD").split():
        case = case_in(repo, commit, language)
        if case and (case["name"], case["declared_in"]) not in seen:
            seen.add((case["name"], case["declared_in"]))
            yield {"language": language, "repo": name, **case}
