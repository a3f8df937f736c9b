"""The last import of the helper that workers are forked from. Nothing else may import it.

joblib's workers collect garbage, which would make each copy all the memory that they share.
"""

import gc

gc.freeze()
