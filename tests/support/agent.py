"""An agent command that follows a script: it keeps each brief, and prints the next of its answers."""

import json
import shlex

from . import sales

COMMAND = 'cd {folder} && n=$(ls brief* 2>/dev/null | wc -l) && cat > "brief$n" && cat "answer$n"'

TOO_LARGE = sales.recipe()
WRONG = sales.recipe(sales.GROUPED_SQL.replace("sum(", "max("))
RIGHT = sales.recipe(sales.GROUPED_SQL, optimization={"note": "Sums in SQL."})


class Agent:
    def __init__(self, folder, *answers):
        """An answer is a recipe, or text to print as it is."""
        self.folder = folder
        self.command = COMMAND.format(folder=shlex.quote(str(folder)))
        for number, answer in enumerate(answers):
            (folder / f"answer{number}").write_text(answer if isinstance(answer, str) else json.dumps(answer))

    def briefs(self):
        return [path.read_text() for path in sorted(self.folder.glob("brief*"))]
