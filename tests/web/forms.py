"""Fills in and sends a page's forms as a browser does."""

from html.parser import HTMLParser


class Form:
    def __init__(self, client, action):
        self.client, self.action = client, action
        self.values, self.buttons = {}, {}

    def press(self, button, values=None, **more):
        """Send the form with these values changed. A list stands for ticked boxes."""
        typed = {**(values or {}), **more}
        assert typed.keys() <= self.values.keys()
        sent = {
            name: value.replace("\n", "\r\n") if isinstance(value, str) else value
            for name, value in {**self.values, **typed, **self.buttons[button]}.items()
        }
        return self.client.post(self.action, data=sent)


def form_with(client, response, button):
    """The first form that has an enabled button with this text, or None."""
    reader = _Reader(client, response.url)
    reader.feed(response.text)
    return next((form for form in reader.forms if button in form.buttons), None)


def press(client, response, button, values=None, **more):
    return form_with(client, response, button).press(button, values, **more)


class _Reader(HTMLParser):
    def __init__(self, client, url):
        super().__init__()
        self.client, self.url, self.forms = client, url, []
        self.text, self.opened = "", {}

    def handle_starttag(self, tag, attributes):
        given = self.opened[tag] = dict(attributes)
        if tag == "form":
            self.forms.append(Form(self.client, self.url.join(given["action"])))
        elif tag == "input":
            values, value = self.forms[-1].values, given.get("value", "")
            if given.get("type") in ("checkbox", "radio"):
                values.setdefault(given["name"], []).extend([value] if "checked" in given else [])
            else:
                values[given["name"]] = value.replace("\n", "")
        if tag in ("textarea", "option", "button"):
            self.text = ""

    def handle_data(self, data):
        self.text += data

    def handle_endtag(self, tag):
        given = self.opened.get(tag, {})
        if tag == "textarea":
            self.forms[-1].values[given["name"]] = self.text.removeprefix("\n")
        elif tag == "option":
            values, name = self.forms[-1].values, self.opened["select"]["name"]
            if "selected" in given or name not in values:
                values[name] = given.get("value", self.text)
        elif tag == "button" and "disabled" not in given:
            sends = {given["name"]: given["value"]} if "name" in given else {}
            self.forms[-1].buttons[" ".join(self.text.split())] = sends
