thalweg_layer(USES analyses/framework analyses/explore/report)
