from mcgnn.config import preset
from mcgnn.core.metrics import score
from mcgnn.core.pairs import Pair
from mcgnn.inference import Predictor
from mcgnn.training import train


def test_the_default_encoder_learns_and_aligns_words_it_was_never_taught(real_encoder, pairs, tmp_path):
    few = sorted(pairs, key=lambda pair: len(pair.zh) + len(pair.en))[:4]
    train(few, [], tmp_path, config=preset("cpu", epochs=12, min_steps=0, frozen_share=0.92, learning_rate=0.003))
    assert sum(path.stat().st_size for path in tmp_path.iterdir()) < 400e6
    predictor = Predictor.load(tmp_path)
    assert score(few, [prediction.pair for prediction in predictor.predict(few)]).overall.f1 > 0.6

    pair = Pair("昨天老师在图书馆买了咖啡。", "The teacher bought coffee in the library yesterday.")
    (prediction,) = predictor.predict([pair])
    found = {(pair.zh[one.zh_start : one.zh_end], pair.en[one.en_start : one.en_end]) for one in prediction.alignment}
    assert {("昨天", "yesterday"), ("老师", "teacher"), ("咖啡", "coffee")} <= found
