"""What a mail server on loopback takes in. It refuses `nobody@`."""

import email
import email.policy
import re


class Mailbox:
    def __init__(self):
        self.messages = []

    def to(self, address):
        return [message for message in self.messages if message["To"] == address]

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address.startswith("nobody@"):
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.messages.append(email.message_from_bytes(envelope.content, policy=email.policy.SMTP))
        return "250 OK"


def link_in(message):
    return re.search(r"http://\S+", message.get_content())[0]
