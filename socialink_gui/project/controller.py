from dataclasses import replace


class ProjectController:
    def __init__(self, window):
        self.window = window

    def start(self, paths): ...
    def import_files(self): ...
    def open_project(self): ...
    def open_paths(self, paths): ...
    def open_dataset(self, data, settings):
        self.window.session.open(data, settings)

    def attach(self, name, content):
        data = self.window.session.data
        self.window.session.replace_data(replace(data, attachments={**data.attachments, name: content}))

    def recent(self):
        return []

    def saved_path(self):
        return None

    def fill_menu(self, menu): ...
    def may_close(self):
        return True
