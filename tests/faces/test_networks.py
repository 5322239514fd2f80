import random

import numpy as np

from examples.make_demo import view
from vidannot.faces import runtimes
from vidannot.faces.networks import Networks


def test_pictures_of_any_size_share_a_few_networks_and_keep_their_places(models):
    loaded = []

    def runtime(folder, model, shape):
        loaded.append(shape)
        return runtimes.opencv(folder, model, shape)

    networks, choose, face = Networks(models, runtime), random.Random(0), view("collins", (90, 100))
    [*_, alone] = sorted(networks.detect(face, 0.6), key=lambda row: row[-1])
    for _ in range(80):
        picture = np.zeros((choose.randint(100, 600), choose.randint(100, 600), 3), np.uint8)
        picture[:100, :90] = face
        [*_, best] = sorted(networks.detect(picture, 0.6), key=lambda row: row[-1])
        assert np.abs(best[:4] - alone[:4]).max() < 2
    assert len(loaded) == len(set(loaded)) <= 11
