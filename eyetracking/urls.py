from django.contrib.auth.decorators import login_not_required
from django.urls import path

from eyetracking.colour import gaze_views as colour_gaze
from eyetracking.colour import views as colour
from eyetracking.live import views as live
from eyetracking.live.api import Samples
from eyetracking.recordings import upload_views as uploads
from eyetracking.recordings import views as recordings
from eyetracking.setups import views as setups

RECORDING, SETUP = "recordings/<uuid:pk>/", "recordings/set-ups/<uuid:pk>/"
TRIAL = f"{RECORDING}trials/<int:number>/"

urlpatterns = [
    path("recordings/", recordings.recording_list, name="recordings"),
    path("examinees/<uuid:pk>/gaze/upload/", uploads.upload, name="recording_upload"),
    path("examinees/<uuid:pk>/gaze/live/", live.start, name="recording_start"),
    path(RECORDING, recordings.detail, name="recording"),
    path(f"{RECORDING}columns/", uploads.columns, name="recording_columns"),
    path(f"{RECORDING}set-up/", setups.add, name="recording_setup_add"),
    path(f"{RECORDING}reopen/", recordings.reopen, name="recording_reopen"),
    path(f"{RECORDING}discard/", recordings.discard, name="recording_discard"),
    path(f"{TRIAL}marks/", recordings.marks, name="recording_marks"),
    path(f"{TRIAL}replay/", recordings.replay, name="recording_replay"),
    path(f"{TRIAL}words/", setups.trial_word_boxes, name="recording_words"),
    path(f"{RECORDING}live/", live.live, name="recording_live"),
    path(f"{RECORDING}live/view/", live.watch, name="recording_watch"),
    path(f"{RECORDING}live/command/", live.command, name="recording_command"),
    path(f"{RECORDING}live/text/", live.show, name="recording_show"),
    path(f"{RECORDING}live/finish/", live.finish, name="recording_finish"),
    path("api/live-gaze/", login_not_required(Samples.as_view()), name="gaze_samples"),
    path("recordings/set-ups/add/", setups.add, name="gaze_setup_add"),
    path(SETUP, setups.detail, name="gaze_setup"),
    path(f"{SETUP}text/", setups.text, name="gaze_setup_text"),
    path(f"{SETUP}words/", setups.word_boxes, name="gaze_setup_words"),
    path(f"{SETUP}show/", setups.show, name="gaze_setup_show"),
    path("colour/<uuid:pk>/", colour.sitting_page, name="colour_sitting"),
    path("groups/<uuid:pk>/colour/", colour.group_page, name="colour_group"),
    path("examinees/<uuid:pk>/gaze/live/colour/", colour_gaze.start, name="colour_live"),
    path(f"{RECORDING}colour/", colour_gaze.check, name="colour_gaze"),
    path(f"{RECORDING}colour/use/", colour_gaze.use, name="colour_gaze_use"),
]
