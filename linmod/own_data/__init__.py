"""From a reader's own file to answers for a new one.

>>> from io import StringIO
>>> from linmod import LogisticRegression
>>> masses = "".join(f"{n},5;{'ab'[n % 3 > 0]}\\n" for n in range(15))
>>> data = prepare(StringIO("Mass;Bird\\n" + masses), label="bird")
>>> model = train(data, LogisticRegression())
>>> model.predict_file(StringIO("mass\\n7.5\\n")).round(1).loc[2].to_dict()
{'prediction': 'b', 'P(a)': 0.3, 'P(b)': 0.7}

Where a file has two readings that would give different results, a message
points at a cell and names the option that settles it.
"""

from linmod.own_data.complaints import DataWarning
from linmod.own_data.features import prepare
from linmod.own_data.files import reading_advice
from linmod.own_data.models import Model, pipeline, train
from linmod.own_data.prepared import Prepared
from linmod.own_data.reader import Reader
from linmod.own_data.regression import coefficients

__all__ = [
    "DataWarning",
    "Model",
    "Prepared",
    "Reader",
    "coefficients",
    "pipeline",
    "prepare",
    "reading_advice",
    "train",
]
