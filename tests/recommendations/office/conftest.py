import pytest


@pytest.fixture
def desk(clinic):
    from tests.recommendations.office.desk import Desk

    return Desk(clinic)


@pytest.fixture
def mailbox(mail_server, settings):
    """E-mail goes to a server on loopback, which refuses `nobody@`."""
    settings.SENDS_EMAIL = True
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", mail_server.port
    mail_server.handler.messages.clear()
    return mail_server.handler
