"""The names of a plan's launches and calls, in order."""

import re


def steps(context, text, **inputs):
    plan = context.compile(text).set(**inputs).explain()
    return re.findall(r"^\d+\. (\w+?)(?:_\d+)?:", plan, re.MULTILINE)
