import numpy as np

import course_utils as cu
from tests.training.tiny_models import IDS, batches


def read_singly(predict, ids):
    state, logits = None, []
    for column in ids.T:
        now, state = predict(column[:, None], state)
        logits.append(now)
    return np.hstack(logits)


def test_one_character_at_a_time_equals_all_at_once_with_the_current_weights(build):
    model, step = build()
    predict, seen = cu.predictor(model), []
    for rows in (1, 3, 1):
        ids = IDS[: 6 * rows].reshape(rows, 6)
        seen.append(read_singly(predict, ids))
        np.testing.assert_allclose(seen[-1], predict(ids, None)[0], atol=1e-5)
        cu.fit(model, step, batches, None, steps=2)
    assert not np.allclose(seen[0], seen[2], atol=1e-2)


def test_a_keras_state_that_grows_is_not_traced_at_every_character():
    cu.setup_tensorflow()
    import keras
    import tensorflow as tf

    traces = []

    class Remembering(keras.Layer):
        def call(self, ids, state=None):
            traces.append(1)
            state = ids if state is None else tf.concat([state, ids], axis=1)
            return tf.reduce_sum(state, axis=1)[:, None, None], state

    totals = read_singly(cu.predictor(Remembering()), IDS[None, :30])
    assert totals.ravel().tolist() == IDS[:30].cumsum().tolist()
    assert len(traces) < 15
