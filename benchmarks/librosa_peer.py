"""The analysis pipeline's measurements, made as a user of librosa and pyloudnorm would make them.

It is a fair peer: float32 throughout, one transform shared by the spectral features, and none for
motion when the held span is too short. benchmarks/analysis.py checks that its answers are ours.
"""

import librosa
import numpy as np
import pyloudnorm

from possibles.analysis.phrase import CHOKE_S, HEARD_S, NOTES, PHRASE, PHRASE_RATE
from possibles.analysis.stimulus import Stimulus

FRAME = 2048


def analyze_voice_file(path):
    """A file's `:p2` measurements."""
    return analyze(play_phrase(_one_shot(path)), PHRASE_RATE, PHRASE)


def hear_voice_file(path):
    """What a scan finds: the verdict on the phrase, and a one-shot's timbre, pitch and length."""
    table = _one_shot(path)
    phrase, mono = librosa.to_mono(play_phrase(table)), librosa.to_mono(table)
    lufs = pyloudnorm.Meter(PHRASE_RATE, filter_class="DeMan").integrated_loudness(phrase)
    rms, sizes = _rms(phrase), np.abs(librosa.stft(mono))
    is_sound = np.abs(phrase).max() <= 3.5 and abs(phrase.mean()) <= 0.6 * rms
    mels = librosa.feature.melspectrogram(S=sizes**2, sr=PHRASE_RATE)
    mfccs = librosa.feature.mfcc(S=librosa.power_to_db(mels))
    return {
        "is_vetted": rms >= 1e-4 and is_sound and lufs > -70,
        "timbre": np.r_[mfccs.mean(axis=1), mfccs.std(axis=1)],
        "brightness": librosa.feature.spectral_centroid(S=sizes, sr=PHRASE_RATE).mean(),
        "noisiness": librosa.feature.spectral_flatness(S=sizes).mean(),
        "pitch_hz": np.median(librosa.yin(mono[:16_384], fmin=45, fmax=4000, sr=PHRASE_RATE)),
        "length_s": librosa.effects.trim(mono, top_db=30)[1][1] / PHRASE_RATE,
    }


def _one_shot(path):
    table, _ = librosa.load(path, sr=PHRASE_RATE, mono=False)
    onset = np.argmax(np.abs(np.atleast_2d(table)).max(axis=0) >= 1e-3 * np.abs(table).max())
    return table[..., onset:]


def play_phrase(table):
    """The standard phrase, played by a one-shot at 44.1 kHz."""
    table = table[..., : int(HEARD_S * PHRASE_RATE)]
    choke = np.linspace(1, 0, int(CHOKE_S * PHRASE_RATE))
    notes = []
    for pitches, on_s, off_s in NOTES:
        size = int(on_s * PHRASE_RATE) + int(off_s * PHRASE_RATE)
        note = 0
        for semitones in pitches:
            speed = 2 ** (semitones / 12)
            heard = table[..., : int(size * speed) + 1]
            sound = librosa.resample(heard, orig_sr=PHRASE_RATE * speed, target_sr=PHRASE_RATE)
            note = note + librosa.util.fix_length(sound, size=size)
        note[..., -len(choke) :] *= choke
        notes.append(note)
    return np.concatenate(notes, axis=-1)


def analyze(samples, rate, stimulus=None):
    """Vet figures, loudness and descriptors by name; with no stimulus, as `:f1`."""
    meter = pyloudnorm.Meter(rate, filter_class="DeMan")
    raw = librosa.to_mono(samples)
    peak, rms = np.abs(raw).max(), _rms(raw)
    lufs = meter.integrated_loudness(raw)
    gain_db = min(-18 - lufs, 30, -20 * np.log10(peak))
    if stimulus is None:
        onset = np.argmax(np.abs(raw) >= 1e-3 * peak)
        stimulus = Stimulus("f1", range(onset, len(raw)), range(onset, onset + 2 * rate))
    return {
        "peak": peak,
        "rms": rms,
        "dc_ratio": abs(raw.mean()) / rms,
        "pinned_fraction": np.mean(np.abs(raw) >= 0.98 * peak),
        "integrated_lufs": meter.integrated_loudness(samples.T) if samples.ndim > 1 else lufs,
        "lufs_before": lufs,
        "gain_db": gain_db,
        **_describe(raw * np.float32(10 ** (gain_db / 20)), rate, stimulus),
    }


def _describe(y, rate, stimulus):
    def axis(hz):
        return _octaves(hz) / np.log2(rate / 40)

    def owned(span):
        return sounding & (starts >= span.start) & (starts + FRAME <= span.stop)

    magnitudes, levels, centroids, sounding = _frames(y, rate, FRAME // 2)
    starts = np.arange(len(levels)) * (FRAME // 2)
    power = magnitudes**2
    rolloffs = librosa.feature.spectral_rolloff(S=power, sr=rate)[0]
    flatness = librosa.feature.spectral_flatness(S=power, power=1, amin=1e-20)[0]
    totals = magnitudes.sum(axis=0)
    flux = np.linalg.norm(np.diff(magnitudes), axis=0) / (totals[1:] + totals[:-1] + 1e-12)
    crossings = librosa.zero_crossings(y - y.mean(), threshold=0, pad=False).mean()
    rms, held = _rms(y), _cut(y, stimulus.held)
    found = {
        "centroid_mean": axis(centroids[sounding]).mean(),
        "centroid_std": axis(centroids[sounding]).std(),
        "rolloff_mean": axis(rolloffs[sounding]).mean(),
        "flatness_mean": flatness[sounding].mean(),
        "flux_mean": flux[sounding[1:] & sounding[:-1]].mean(),
        "zcr_mean": axis(crossings * rate / 2),
        "rms_mean": levels.mean(),
        "rms_std": levels.std(),
        "crest": np.log(np.abs(y).max() / rms),
        "attack_s": np.log(_attack_s(_cut(y, stimulus.attack), rate) + 0.005),
        "tail_ratio": np.log(_rms(y[-int(0.3 * rate) :]) / rms + 1e-3),
        "bass_fraction": power[: int(250 / rate * FRAME)].sum() / power.sum(),
        "held_centroid_std": axis(centroids[owned(stimulus.held)]).std(),
        "high_ratio": 0.0,
        "chord_flatness_delta": 0.0,
    }
    if stimulus.high:
        found["high_ratio"] = np.log((_rms(_cut(y, stimulus.high)) + 1e-4) / (_rms(held) + 1e-4))
        chord_flatness = flatness[owned(stimulus.chord)].mean()
        found["chord_flatness_delta"] = chord_flatness - flatness[owned(stimulus.held)].mean()
    motion = 0.5 * np.log2(_motion_variances(held, rate) + 1e-4)
    return found | dict(zip(("motion_slow", "motion_mid", "motion_fast"), motion, strict=True))


def _frames(y, rate, hop):
    magnitudes = np.abs(librosa.stft(y, n_fft=FRAME, hop_length=hop, center=False))
    levels = librosa.feature.rms(y=y, frame_length=FRAME, hop_length=hop, center=False)[0]
    centroids = librosa.feature.spectral_centroid(S=magnitudes, sr=rate)[0]
    return magnitudes, levels, centroids, np.einsum("ft,ft->t", magnitudes, magnitudes) >= 1e-12


def _attack_s(y, rate):
    size, hop = int(0.004 * rate), int(0.001 * rate)
    envelope = librosa.feature.rms(y=y, frame_length=size, hop_length=hop, center=False)[0]
    threshold = 0.9 * envelope.max()
    over = np.argmax(envelope >= threshold)
    hops = np.interp(threshold, envelope[over - 1 : over + 1], [over - 1, over]) if over else 0
    return hops * hop / rate


def _motion_variances(y, rate):
    variances, frame_rate = np.zeros(3), rate / 256
    if len(y) < rate:
        return variances
    _, levels, centroids, sounding = _frames(y, rate, 256)
    counts = np.convolve(np.ones(len(levels)), np.ones(8), "same")
    smoothed = np.convolve(levels, np.ones(8), "same") / counts
    arrival = max(int(np.ceil(0.25 * frame_rate)), np.argmax(smoothed >= 0.97 * smoothed.max()))
    if len(levels) - arrival < 0.75 * frame_rate:
        return variances
    brightness = _octaves(centroids[np.maximum.accumulate(sounding * np.arange(len(levels)))])
    level = np.maximum(np.log2(levels + 1e-5), np.log2(smoothed.max() + 1e-5) - 10)
    for track in (brightness[arrival:], level[arrival:]):
        time = np.arange(len(track))
        residual = track - np.polyval(np.polyfit(time, track, 1), time)
        size = 1 << (4 * len(track) - 1).bit_length()
        power = np.abs(np.fft.rfft(residual * np.hanning(len(track)), size)) ** 2
        hz = np.fft.rfftfreq(size, 1 / frame_rate)
        bands = [
            power[(hz >= low) & (hz < high)].sum() for low, high in ((0.5, 2), (2, 8), (8, 30))
        ]
        variances += residual.var() * np.array(bands) / (power[1:].sum() + 1e-30)
    return variances


def _octaves(hz):
    return np.log2(np.maximum(hz, 20) / 20)


def _cut(y, span):
    return y[span.start : span.stop]


def _rms(y):
    return np.sqrt(np.mean(y**2))
