"From a float model to a gated artifact with its card: `python examples/publish.py FOLDER`."
import sys

from fastermodels import FasterModel, compare, gate
from fastermodels.demo.fashion import FashionImages, fashion_model
from fastermodels.demo.variants import to_int8

if len(sys.argv) != 2: sys.exit(__doc__)
folder, model, images = sys.argv[1], fashion_model(), FashionImages()
int8 = to_int8(model)
comparison = compare(model, {'int8': int8}, images, floor=-1)
FasterModel(int8, images[:1][0]).save_pretrained(folder, comparison=comparison, name='int8', license='apache-2.0', dataset='fashion_mnist')
print(result := gate(folder, floor=-1, max_weights=100_000))
sys.exit(0 if result else 3)
