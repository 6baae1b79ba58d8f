from leastline.core.tasks import run_to_completion
from page.state import cell_actions, import_actions
from page.state.store import State


class Page(State):
    """The page's state, which runs each action's task immediately unless `is_paused` is set."""

    is_paused = False

    def schedule_tasks(self):
        if not (self.is_paused or self.queue.is_stepping):
            run_to_completion(self.run_tasks())

    def resume(self):
        self.is_paused = False
        self.schedule_tasks()

    def paste(self, text):
        import_actions.import_text(self, text)
        return self

    def type_cell(self, position, column, text):
        entry = cell_actions.CellEdit(self, position, column)
        for length in range(1, len(text) + 1):
            entry.set_text(text[:length])
        entry.finish()
        return self

    def choose_answer(self, label):
        self.select_answer(str(list((self.question or self.notification).answers).index(label)))
        return self

    @property
    def points(self):
        return [(x, y) for _, x, y in self.analysis.points]

    @property
    def cells(self):
        table, columns = self.table, self.document.role_columns.values()
        return [
            tuple(
                table.format_cell(table.blocks[row.block_index], row.row_index, column) for column in columns
            )
            for row in table.iter_rows(0)
        ]
