"""Passwords, second factors, single sign-on and sessions."""

AUTH_USER_MODEL = "records.Member"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {
        "NAME": "django.contrib.auth.password_validation.MinimumLengthValidator",
        "OPTIONS": {"min_length": 12},
    },
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.NumericPasswordValidator"},
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
ACCOUNT_ADAPTER = "records.members.sign_in.Adapter"
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_FORMS = {
    "login": "records.members.forms.SignInForm",
    "change_password": "records.members.forms.PasswordChangeForm",
}
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_LOGIN_TIMEOUT = 30 * 60  # from password to code: long enough to install an app
ACCOUNT_LOGOUT_REDIRECT_URL = "account_login"
# A whole school may share one address, so the limits that bite are those on an account.
ACCOUNT_RATE_LIMITS = {
    "login": "600/m/ip",
    "login_failed": "200/m/ip,5/300s/key",
    "reset_password": "60/m/ip,3/h/key",
    "wrong_code": "20/d/key",
}
ACCOUNT_SESSION_REMEMBER = False
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
MFA_ADAPTER = "records.members.second_factor.adapter.Adapter"
MFA_TOTP_ISSUER = "Lexiscope"
MFA_TOTP_TOLERANCE = 1  # a code lasts 30 seconds more, for slow typing and for a phone's clock
SOCIALACCOUNT_ADAPTER = "records.members.sign_on.adapter.Adapter"
SESSION_COOKIE_AGE = 30 * 60  # counted from a member's last page, not from sign-in
