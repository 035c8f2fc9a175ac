"""The combined model: gradient boosting, a neural network and k-means, blended out of fold."""
