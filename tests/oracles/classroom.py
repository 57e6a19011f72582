"""A visitor of a classroom, who sends what its page would."""

import http.client
import json
from urllib.parse import urlsplit


class Visitor:
    def __init__(self, address):
        self.address, self.cookie, self.view = address, "", {}

    def send(self, link, fields=None, **headers):
        """The status and the text. With fields, it is a POST."""
        body = None if fields is None else json.dumps(fields)
        headers = {"Cookie": self.cookie, "Origin": self.address} | headers
        connection = http.client.HTTPConnection(urlsplit(self.address).netloc, timeout=240)
        try:
            connection.request("POST" if body else "GET", urlsplit(link).path, body, headers)
            response = connection.getresponse()
            self.cookie = response.getheader("Set-Cookie", self.cookie).partition(";")[0]
            return response.status, response.read().decode()
        finally:
            connection.close()

    def join(self, link, name, **more):
        status, text = self.send(link, {"name": name, **more})
        assert status == 200, text
        return self

    def act(self, do, text=""):
        fields = {"do": do, "text": text, "position": self.view.get("position", "")}
        answer = json.loads(self.send("/act", fields)[1])
        self.view = answer if "stage" in answer else self.view
        return answer

    def to_a_question(self):
        """The first of Proposition 4.4, whose answer is c = -2, d = -3."""
        self.act("go", "prop-4.4/read")
        self.act("move", "next")
        return self

    def progress(self):
        return json.loads(self.send("/progress.json")[1])
